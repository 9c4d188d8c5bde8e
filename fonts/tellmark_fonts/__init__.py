"""The bundled base fonts. LICENSE.txt gives their source and licence."""
