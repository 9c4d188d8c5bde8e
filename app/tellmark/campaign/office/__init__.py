"""What an office does around the flags: cases, letters, receipts and personal data."""
