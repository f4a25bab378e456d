"""A typed client of Krawl. The API's types are in krawl.types."""

from . import types
from ._async import AsyncKrawl
from ._errors import KrawlError, SignatureError, TaskError
from ._sync import Krawl
from ._webhook import verify_webhook

__all__ = ["AsyncKrawl", "Krawl", "KrawlError", "SignatureError", "TaskError", "types", "verify_webhook"]
