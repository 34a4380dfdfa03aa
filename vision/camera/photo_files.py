"""Opens photographs as people bring them."""

import os
import warnings
from collections.abc import Iterable
from pathlib import Path

import numpy as np
from PIL import Image, ImageOps, UnidentifiedImageError

from errors import UnreadableError
from vision.pixels import scaled
from vision.scene import Array

LONGEST_SIDE = 2400
MOST_PIXELS = 80_000_000
MOST_BYTES = 200_000_000
FORMATS = "JPEG", "PNG", "WEBP", "HEIF"
SUFFIXES = ".jpg", ".jpeg", ".png", ".webp", ".heic", ".heif"
BACKDROP = 70, 90, 70  # behind what is transparent: neither a card's white nor its black


def photos_in(paths: Iterable[Path]) -> list[Path]:
    """A folder stands for the photos in it and below it, by name."""
    photos = []
    for path in paths:
        if not os.path.isdir(path):  # noqa: PTH112 (pathlib raises on a name that is too long)
            photos.append(path)
            continue
        # Hidden files are thumbnails, and the "._" twins that a Mac leaves on a stick.
        shown = (file for file in path.rglob("*") if not any(p[0] == "." for p in file.relative_to(path).parts))
        if not (found := sorted(file for file in shown if file.suffix.lower() in SUFFIXES and file.is_file())):
            raise UnreadableError(f"{path} holds no JPEG, PNG, WebP or HEIC picture")
        photos += found
    return photos


def _in_colour(photo: Image.Image) -> Image.Image:
    if photo.mode.startswith("I"):  # 16-bit grey, which Pillow would clip; sensors often fill only its low bits
        grey = np.asarray(photo)
        photo = Image.fromarray((grey >> max(0, int(grey.max()).bit_length() - 8)).astype(np.uint8))
    if not photo.has_transparency_data:
        return photo if photo.mode == "RGB" else photo.convert("RGB")
    see_through = photo.convert("RGBA")
    backed = Image.new("RGB", photo.size, BACKDROP)
    backed.paste(see_through, mask=see_through)
    return backed


def _upright_and_reduced(photo: Image.Image) -> Image.Image:
    """Reduced first, so that a large one is never in memory twice."""
    factor = max(photo.size) // LONGEST_SIDE
    if factor > 1:
        photo.load()  # a PNG may have its orientation at the end
        exif = photo.getexif()
        size = (photo.width // factor or 1, photo.height // factor or 1)
        is_plain = photo.mode in ("RGB", "L") and not photo.has_transparency_data
        photo = photo.reduce(factor) if is_plain else photo.resize(size, Image.Resampling.NEAREST)
        photo.info["exif"] = exif.tobytes()
    ImageOps.exif_transpose(photo, in_place=True)
    return photo


def load_photo(path: Path) -> Array:
    from pillow_heif import register_heif_opener  # only now, since a running table has no use for its megabytes

    register_heif_opener()
    try:
        if path.stat().st_size > MOST_BYTES:
            raise UnreadableError(f"{path} is larger than {MOST_BYTES // 10**6} MB")
        with warnings.catch_warnings(action="ignore"), Image.open(path, formats=FORMATS) as photo:
            if photo.width * photo.height > MOST_PIXELS:
                raise Image.DecompressionBombError
            zoom = LONGEST_SIDE / max(photo.size)
            if photo.format != "HEIF":  # a JPEG can be decoded at a fraction of its size
                photo.draft(None, (int(photo.width * zoom) + 1, int(photo.height * zoom) + 1))
            image = np.asarray(_in_colour(_upright_and_reduced(photo)))
    except MemoryError:
        raise UnreadableError(f"there is too little memory for {path}; save it in a smaller size") from None
    except Image.DecompressionBombError:
        raise UnreadableError(f"{path} has more than {MOST_PIXELS // 10**6} megapixels") from None
    except UnidentifiedImageError:
        raise UnreadableError(f"{path} is not a JPEG, PNG, WebP or HEIC picture") from None
    except (OSError, SyntaxError, ValueError, EOFError, RuntimeError) as error:
        cause = " ".join(str(getattr(error, "strerror", None) or error).split())
        raise UnreadableError(f"cannot read {path}: {cause}") from None
    return np.ascontiguousarray(scaled(image, min(1, LONGEST_SIDE / max(image.shape)))[..., ::-1])
