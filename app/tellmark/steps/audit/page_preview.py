"""The pages that the side-by-side view asks for. They are drawn in a worker process."""

from tellmark.documents.table import type_of_file
from tellmark.documents.views import Look, PageView


def look_at(look: Look) -> PageView:
    return type_of_file(look.file).render(look)
