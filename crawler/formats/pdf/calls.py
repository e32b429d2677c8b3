"""The functions of PDFium that are called for every word or stroke.

Their handles are plain addresses, which are several times cheaper than ctypes' typed pointers and can key a cache.
"""

import ctypes
from ctypes import c_double, c_int, c_uint, c_void_p
from typing import Any

from pypdfium2 import raw  # type: ignore[import-untyped]

Matrix = tuple[float, float, float, float, float, float]


def address(pointer: Any) -> int:
    return ctypes.cast(pointer, c_void_p).value or 0


def then(first: Matrix, second: Matrix) -> Matrix:
    a, b, c, d, e, f = first
    g, h, i, j, k, m = second
    return a * g + b * i, a * h + b * j, c * g + d * i, c * h + d * j, e * g + f * i + k, e * h + f * j + m


def _bind(function: Any, result: Any, *arguments: Any) -> Any:
    return ctypes.PYFUNCTYPE(result, *arguments)(address(function))


char_code = _bind(raw.FPDFText_GetUnicode, c_uint, c_void_p, c_int)
char_box = _bind(raw.FPDFText_GetLooseCharBox, c_int, c_void_p, c_int, c_void_p)
char_matrix = _bind(raw.FPDFText_GetMatrix, c_int, c_void_p, c_int, c_void_p)
char_size = _bind(raw.FPDFText_GetFontSize, c_double, c_void_p, c_int)
char_is_generated = _bind(raw.FPDFText_IsGenerated, c_int, c_void_p, c_int)
char_object = _bind(raw.FPDFText_GetTextObject, c_void_p, c_void_p, c_int)
object_font = _bind(raw.FPDFTextObj_GetFont, c_void_p, c_void_p)
object_render_mode = _bind(raw.FPDFTextObj_GetTextRenderMode, c_int, c_void_p)
object_mark = _bind(raw.FPDFPageObj_GetMarkedContentID, c_int, c_void_p)
object_type = _bind(raw.FPDFPageObj_GetType, c_int, c_void_p)
object_matrix = _bind(raw.FPDFPageObj_GetMatrix, c_int, c_void_p, c_void_p)
object_bounds = _bind(raw.FPDFPageObj_GetBounds, c_int, *[c_void_p] * 5)
object_fill = _bind(raw.FPDFPageObj_GetFillColor, c_int, *[c_void_p] * 5)
object_clip = _bind(raw.FPDFPageObj_GetClipPath, c_void_p, c_void_p)
clip_paths = _bind(raw.FPDFClipPath_CountPaths, c_int, c_void_p)
clip_length = _bind(raw.FPDFClipPath_CountPathSegments, c_int, c_void_p, c_int)
clip_segment = _bind(raw.FPDFClipPath_GetPathSegment, c_void_p, c_void_p, c_int, c_int)
page_object = _bind(raw.FPDFPage_GetObject, c_void_p, c_void_p, c_int)
form_object = _bind(raw.FPDFFormObj_GetObject, c_void_p, c_void_p, ctypes.c_ulong)
form_length = _bind(raw.FPDFFormObj_CountObjects, c_int, c_void_p)
path_mode = _bind(raw.FPDFPath_GetDrawMode, c_int, *[c_void_p] * 3)
path_length = _bind(raw.FPDFPath_CountSegments, c_int, c_void_p)
path_segment = _bind(raw.FPDFPath_GetPathSegment, c_void_p, c_void_p, c_int)
segment_point = _bind(raw.FPDFPathSegment_GetPoint, c_int, *[c_void_p] * 3)
segment_type = _bind(raw.FPDFPathSegment_GetType, c_int, c_void_p)
font_name = _bind(raw.FPDFFont_GetBaseFontName, ctypes.c_size_t, c_void_p, c_void_p, ctypes.c_size_t)
font_flags = _bind(raw.FPDFFont_GetFlags, c_int, c_void_p)
