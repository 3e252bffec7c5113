"""What GPU targets share: a base class, a writer of C-like source, and a launcher of plans."""
