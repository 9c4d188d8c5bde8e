"""Draws the icon, a page with one highlighted line, for the window, Windows and Mac.

python packaging/make_icons.py
"""

from pathlib import Path

from PIL import Image, ImageDraw

HERE = Path(__file__).parent
NAVY, PAPER, INK, AMBER = "#1d3557", "#ffffff", "#7d8fa8", "#ffb000"
WINDOWS_SIZES = (16, 24, 32, 48, 64, 128, 256)
# On a grid of 16, so that every edge falls on a pixel at the smallest size.
SHAPES = (
    (NAVY, (0, 0, 16, 16), 3.4),
    (PAPER, (3, 2, 13, 14), 0.7),
    (INK, (5, 4, 11, 5), 0.5),
    (INK, (5, 6, 9, 7), 0.5),
    (AMBER, (2, 9, 14, 12), 0.6),
    (NAVY, (5, 10, 11, 11), 0.5),
)


def draw(size: int) -> Image.Image:
    unit = 192  # drawn large and then shrunk, for smooth corners
    image = Image.new("RGBA", (16 * unit, 16 * unit))
    pen = ImageDraw.Draw(image)
    for colour, (left, top, right, bottom), radius in SHAPES:
        box = (left * unit, top * unit, right * unit - 1, bottom * unit - 1)
        pen.rounded_rectangle(box, radius * unit, colour)
    return image.resize((size, size), Image.Resampling.BOX)


if __name__ == "__main__":
    draw(256).save(HERE.parent / "resources" / "tellmark_resources" / "icon.png", optimize=True)
    *smaller, largest = map(draw, WINDOWS_SIZES)
    largest.save(HERE / "icon.ico", sizes=[(n, n) for n in WINDOWS_SIZES], append_images=smaller)
    mac = Image.new("RGBA", (1024, 1024))
    mac.paste(draw(824), (100, 100))  # Mac icons leave this margin
    mac.save(HERE / "icon.icns")
