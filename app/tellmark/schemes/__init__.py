"""What a watermark is: its pool, its instruction, and how to find it in a review."""
