"""Spreadsheets and PDFs out."""
