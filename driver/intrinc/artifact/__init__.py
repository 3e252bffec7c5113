"""What compiling gives, as plain data: code, and how to call it."""
