"""Read-only pictures of a campaign, shaped for the window."""
