"""Each call, written once for both handles."""

from .erasure import ErasureCalls
from .lifecycle import LifecycleCalls
from .operations import OperationCalls
from .questions import QuestionCalls


class Calls(LifecycleCalls, QuestionCalls, ErasureCalls, OperationCalls):
    """A method here only describes its call. The handle's `_make` carries that out."""
