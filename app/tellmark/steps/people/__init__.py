"""Who is who, and who may use a language model."""
