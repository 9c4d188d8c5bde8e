"""Five invented abstracts for the cryptic benchmark, and the one-page PDF of each."""

import pymupdf

ABSTRACTS = (
    "Soil moisture and seedling survival. We followed 1,200 oak seedlings on twelve plots for "
    "three summers. Survival fell sharply once the topsoil stayed dry for more than nine days, "
    "and shade from shrubs halved the loss. Planting beside shrubs may help dry woodland recover.",
    "Pruning speech models for phones. We remove attention heads from a speech recogniser by "
    "their effect on held-out error. The pruned model is 40% smaller and twice as fast, while "
    "its word error rate rises by only 0.3 points on read and conversational English.",
    "Text reminders and missed appointments. In a randomised trial at six clinics, 4,100 adults "
    "received either a text message or no reminder. Missed visits fell from 18% to 12%. The "
    "effect was largest among patients under thirty and did not fade within a year.",
    "A cheaper catalyst for splitting water. Thin films of nickel and iron were grown on carbon "
    "cloth at room temperature. They produced oxygen steadily for 500 hours in alkaline solution, "
    "and spectroscopy points to iron sites at the film's edges as the active centres.",
    "Bus fares and job search. A city made buses free for unemployed residents in half of its "
    "districts. Using benefit records, we find that recipients applied to more distant firms and "
    "found work two weeks sooner, with no change in their starting wages.",
)


def abstract_pdf(abstract: str) -> bytes:
    with pymupdf.open() as document:
        document.new_page().insert_textbox((72, 72, 523, 400), abstract, fontsize=11)
        return document.tobytes()
