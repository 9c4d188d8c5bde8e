"""Getting over accidents: restoring, recovering, and merging copies that have diverged."""
