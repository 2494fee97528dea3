"""Numba pipelines that optimise the core once, as one program.

Numba optimises every function with all that it calls, and turns each into machine code. Deep
helpers are so compiled a dozen times over, which takes most of the time and gains nothing.
These overrides reach into Numba, so a release that they were not tried with goes without them.
It gives the same bits, but compiles for longer and runs slower.
"""

from typing import Any, ClassVar

from llvmlite.binding import Linkage, parse_assembly
from numba import types, version_info
from numba.core.codegen import JITCodeLibrary
from numba.core.compiler import Compiler

TRIED_UP_TO = (0, 68)


class _HelperLibrary(JITCodeLibrary):
    """Code that is only ever linked into an entry point."""

    _final_module: Any

    def _optimize_final_module(self) -> None:
        pass

    def _finalize_final_module(self) -> None:
        # Numba writes to a function's one global variable, so that much must become machine code.
        whole = self._final_module
        variables = [str(item) for item in whole.global_variables if "NumbaEnv" in item.name]
        self._final_module = parse_assembly("\n".join(variables))
        self._final_module.data_layout, self._final_module.triple = whole.data_layout, whole.triple
        super()._finalize_final_module()
        self._final_module = whole


class _OutlineLibrary(_HelperLibrary):
    def add_llvm_module(self, ll_module: Any) -> None:
        for function in ll_module.functions:
            if not function.is_declaration and function.linkage == Linkage.external:
                function.add_function_attribute("noinline")
        super().add_llvm_module(ll_module)


class _EntryLibrary(JITCodeLibrary):
    def _optimize_final_module(self) -> None:
        # A private function is passed only the arguments that it uses, out of some two hundred.
        for function in self._final_module.functions:
            if function.linkage == Linkage.linkonce_odr:
                function.linkage = Linkage.internal
        super()._optimize_final_module()


class _Pipeline(Compiler):
    library_class: ClassVar[type]

    def __init__(self, typing_context: Any, target: Any, library: Any, *rest: Any) -> None:
        if version_info.short <= TRIED_UP_TO:
            library = self.library_class(target.codegen(), "liberty")
            library.enable_object_caching()
        super().__init__(typing_context, target, library, *rest)


def with_one_integer_type(helper: Any) -> Any:
    """Passes a helper every integer as 64 bits, or it is compiled for each type and literal."""
    if version_info.short <= TRIED_UP_TO and hasattr(helper, "get_call_template"):
        template_for = helper.get_call_template
        helper.get_call_template = lambda arguments, keywords: template_for(
            [types.int64 if isinstance(kind, types.Integer) else kind for kind in arguments],
            keywords,
        )
    return helper


class InlinePipeline(_Pipeline):
    library_class = _HelperLibrary


class OutlinePipeline(_Pipeline):
    library_class = _OutlineLibrary


class EntryPipeline(_Pipeline):
    library_class = _EntryLibrary
