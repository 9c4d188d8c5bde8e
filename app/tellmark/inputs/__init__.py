"""Users' sheets and documents in, values out."""
