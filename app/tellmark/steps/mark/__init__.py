"""Making the copies: from files and assignments to verified PDFs on disk."""
