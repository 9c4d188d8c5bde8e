"""Made-up Word manuscripts."""

import docx

SENTENCE = "We counted {0} at street lamps on {1} nights when {0} fly, and noted wind and moon. "


def write_docx(path, title="Counting moths", subject="moths", paragraphs=12):
    path.parent.mkdir(parents=True, exist_ok=True)
    document = docx.Document()
    document.add_heading(title, 0)
    document.add_heading("Abstract")
    for number in range(paragraphs):
        document.add_paragraph("".join(SENTENCE.format(subject, 3 * number + n) for n in range(3)))
    document.add_heading("References")
    document.add_paragraph("A list of lamps, second edition.")
    document.save(path)
    return path
