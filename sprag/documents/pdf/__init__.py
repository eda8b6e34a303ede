"""PDF. A file holds placed characters and lines; paragraphs, columns and tables are rebuilt from where they lie."""
