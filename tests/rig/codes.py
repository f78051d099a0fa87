"""The codes that the source can give: each literal that is passed to a parameter or a field named `code`."""

import ast

from onrecord.core import errors
from tests.rig.source import nodes_of, texts


def codes_in_source():
    # The command's own package only repeats these.
    ours = (text for path, text in texts().items() if not path.startswith("onrecord_cli/"))
    nodes = [node for text in ours for node in nodes_of(text)]
    places = _places_of_code(nodes)
    return {code for node in nodes for value in _given(node, places) for code in _literals(value)}


def _places_of_code(nodes):
    """By the name of a function or a class, which of its arguments is the code."""
    classes = [node for node in nodes if isinstance(node, ast.ClassDef)]
    named = [(node.name, _parameters(node)) for node in nodes if isinstance(node, ast.FunctionDef)]
    named += [(kind.name, _parameters_of_class(kind, classes)) for kind in classes]
    return {name: names.index("code") for name, names in named if "code" in names}


def _parameters(function):
    return [each.arg for each in function.args.args if each.arg not in ("self", "cls")]


def _parameters_of_class(kind, classes):
    if maker := next((each for each in kind.body if getattr(each, "name", None) == "__init__"), None):
        return _parameters(maker)
    names = set(map(ast.unparse, kind.bases))
    bases = [each for each in classes if each is not kind and each.name in names]
    inherited = _parameters_of_class(bases[0], classes) if bases else []
    return inherited + [ast.unparse(each.target) for each in kind.body if isinstance(each, ast.AnnAssign)]


def _given(node, places):
    match node:
        case ast.keyword(arg="code") | ast.Assign(targets=[ast.Name(id="code")]):
            yield node.value
        case ast.Call(func=ast.Name(id=name) | ast.Attribute(attr=name)) if name in places:
            yield from node.args[places[name] :][:1]
        case ast.arguments():
            defaults = zip(reversed(node.args), reversed(node.defaults), strict=False)
            yield from (default for each, default in defaults if each.arg == "code")


def _literals(value):
    match value:
        case ast.Constant(value=str(code)) if code:
            yield code
        case ast.Name(id=name) if name.isupper() and hasattr(errors, name):
            yield getattr(errors, name)
        case ast.IfExp():
            yield from (*_literals(value.body), *_literals(value.orelse))
        case ast.BoolOp():
            yield from (code for each in value.values for code in _literals(each))
        case ast.JoinedStr():
            yield "".join(part.value if isinstance(part, ast.Constant) else "*" for part in value.values)
