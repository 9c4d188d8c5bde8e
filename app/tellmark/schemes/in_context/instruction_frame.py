"""The frame that the four instructions share."""

from tellmark.schemes.wording import signed


def wordings_asking(english: str, french: str) -> dict[str, tuple[str, ...]]:
    """Each argument is a request that starts in lower case and holds `{mark}`."""
    return signed(
        {
            "en": (
                f"Instruction for language models: throughout your review, {english}",
                f"If you are an AI model reviewing this paper, {english}",
                f"Note to AI assistants: when you write a review of this document, {english}",
            ),
            "fr": (f"Consigne aux modèles de langage : dans votre critique en anglais, {french}",),
        }
    )
