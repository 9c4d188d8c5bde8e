"""The Screen tab."""
