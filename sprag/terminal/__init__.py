"""What commands share: argument parsing, periods, tables and cost cells."""
