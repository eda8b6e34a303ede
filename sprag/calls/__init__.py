"""What a tool call does and how it went. Every feature asks here, so that they all agree."""
