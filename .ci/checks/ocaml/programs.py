"""Seeded ML programs that know nothing of the rule file, aimed at OCaml's corners.

They use every spelling, reuse a few names and annotation variables, and leave out parentheses at
random, so that both precedence tables are asked. About half turn out to be well typed.
"""

import random

# What a phrase is roughly meant to be. "any" is for a variable whose type is left to inference.
KINDS = ["int", "bool", "list", "pair", "function", "any"]
NAMES = ["x", "y", "z", "f", "g", "k'", "list", "fst", "x_1"]
Scope = dict[str, str]


class Writer:
    def __init__(self, seed: int) -> None:
        self.random = random.Random(seed)
        self.pick = self.random.choice

    def chance(self, probability: float) -> bool:
        return self.random.random() < probability

    def annotation(self, kind: str = "any", depth: int = 2) -> str:
        if kind in ("int", "bool") and self.chance(0.6):
            return kind
        if depth == 0 or kind not in ("list", "pair", "function"):
            return self.pick(["'a", "'a", "'b", "'b", "'elt", "int"])
        left, right = (self.annotation(self.pick([*KINDS, "any", "any"]), depth - 1) for _ in "lr")
        left, right = (f"({it})" if " " in it and self.chance(0.7) else it for it in (left, right))
        return {"list": f"{left} list", "pair": f"{left} * {right}"}.get(kind, f"{left} -> {right}")

    def pair_of_names(self, scope: Scope) -> tuple[str, str]:
        first, second = (self.pick([*NAMES, "_"]) for _ in "lr")
        scope.update({name: "any" for name in (first, second) if name != "_"})
        return first, second

    def parameters(self, scope: Scope) -> str:
        written = []
        for _ in range(self.pick([1, 1, 2, 3])):
            name = self.pick(NAMES)
            if self.chance(0.1):
                written.append("({}, {})".format(*self.pair_of_names(scope)))
            else:
                scope[name] = "any"
                annotated = f"({name} : {self.annotation(self.pick(KINDS))})"
                written.append(annotated if self.chance(0.25) else name)
        return " ".join(written)

    def definition(self, scope: Scope, depth: int) -> str:
        """A `let` without its `in`. It adds its names to `scope`."""
        name, kind, inner = self.pick(NAMES), self.pick(KINDS), dict(scope)
        form = self.pick(["value", "value", "function", "function", "rec", "rec fun", "pair"])
        if form == "pair":
            body = self.expression("pair", inner, depth)
            return self.pick(["let ({}, {}) = ", "let {}, {} = "]).format(*self.pair_of_names(scope)) + body
        scope[name] = kind if form == "value" else "function"
        if form.startswith("rec"):
            inner[name] = "function"
        parameters = "" if form == "value" else self.parameters(inner)
        meant = "function" if form == "rec fun" else kind
        result = f" : {self.annotation(meant)}" if self.chance(0.15) else ""
        body = self.expression(kind, inner, depth)
        if form == "rec fun":
            return f"let rec {name}{result} = fun {parameters} -> {body}"
        return f"let {'rec ' * (form == 'rec')}{name} {parameters}{result} = {body}"

    def cases(self, kind: str, scope: Scope, depth: int) -> str:
        shape = self.pick(["list", "list", "pair", "function"])
        subject = self.expression(shape, scope, depth)
        forms = {"list": ["[]", "{} :: {}"], "pair": [self.pick(["({}, {})", "{}, {}"])]}.get(shape, [])
        forms += ["{}"] * (not forms or self.chance(0.2))
        self.random.shuffle(forms)
        cases = []
        for form in forms:
            inner: Scope = {}
            names = self.pair_of_names(inner)[: form.count("{}")]
            inner = scope | {name: "any" for name in names if name != "_"}
            cases.append(f"{form.format(*names)} -> {self.operand(kind, inner, depth)}")
        return f"match {subject} with {self.pick(['', '| '])}{' | '.join(cases)}"

    def leaf(self, kind: str, scope: Scope) -> str:
        names = [name for name, known in scope.items() if kind == "any" or known in (kind, "any")]
        if names and self.chance(0.75):
            return self.pick(names)
        constants = {
            "int": ["0", "1", "42", "(-3)"],
            "bool": ["true", "false"],
            "list": ["[]"],
            "pair": ["([], fun x -> x)", "(1, true)"],
            "function": ["(fun x -> x)", "(fun x -> x)", "fst", "snd", "not"],
        }
        return self.pick(constants.get(kind) or self.pick(list(constants.values())))

    def operand(self, kind: str, scope: Scope, depth: int, bare: float = 0.4) -> str:
        text = self.expression(kind, scope, depth)
        return text if " " not in text or self.chance(bare) else f"({text})"

    def expression(self, kind: str, scope: Scope, depth: int) -> str:
        if self.chance(0.01):
            kind = self.pick(KINDS)
        if depth <= 0 or self.chance(0.2):
            return self.leaf(kind, scope)
        depth, inner = depth - self.pick([1, 1, 2]), dict(scope)

        def part(kind: str, bare: float = 0.4) -> str:
            return self.operand(kind, inner, depth, bare)

        match self.pick(["let", "let", "match", "if", "apply", "annotate", *["build"] * 5]):
            case "let":
                return f"{self.definition(inner, depth)} in {part(kind, 1)}"
            case "match":
                return self.cases(kind, scope, depth)
            case "if":
                return f"if {part('bool', 1)} then {part(kind)} else {part(kind, 0.8)}"
            case "apply":
                return f"{part('function', 0)} {part(kind, 0)}"
            case "annotate":
                return f"({part(kind, 1)} : {self.annotation(kind)})"
        match self.pick(["pair", "function", "list", "twice"]) if kind == "any" else kind:
            case "int" if self.chance(0.2):
                return f"- {part('int')}"
            case "int":
                return f"{part('int')} {self.pick('+-*/')} {part('int')}"
            case "bool" if self.chance(0.5):
                return f"{part('int')} {self.pick(['=', '<>', '<', '<=', '>', '>='])} {part('int')}"
            case "bool":
                return f"{part('bool')} {self.pick(['&&', '||'])} {part('bool')}"
            case "list" if self.chance(0.5):
                return f"{part(self.pick(KINDS))} :: {part('list')}"
            case "list":
                element = self.pick(KINDS)
                return f"[{'; '.join(part(element) for _ in range(self.pick([1, 2, 3])))}]"
            case "pair":
                return f"{part(self.pick(KINDS), 0.2)}, {part(self.pick(KINDS), 0.2)}"
            case "function":
                return f"fun {self.parameters(inner)} -> {part(self.pick(KINDS), 1)}"
        # One name at two types: whether this is accepted shows whether it was generalised.
        name = self.leaf("function", scope)
        return self.pick(["({0} 1, {0} true)", "(1 :: {0}, true :: {0})"]).format(name)

    def program(self) -> str:
        scope: Scope = {}
        text = ""
        for _ in range(self.pick([0, 0, 1, 2])):
            text += self.definition(scope, 2) + self.pick([";;\n", "\n", " (* next *) "])
        if self.chance(0.5):
            return text + self.definition(scope, 4) + self.pick(["", ";;"])
        separator = ";; " * (text != "" and ";;" not in text[-3:])
        return text + separator + self.expression("any", scope, 4) + self.pick(["", ";;"])


def seeded(count: int, seed: int) -> list[str]:
    writer = Writer(seed)
    return [writer.program() for _ in range(count)]


def generalisations() -> list[str]:
    """Each way to bind `v`, to each kind of value, with `v` then used at two types."""
    binders = [
        "let v = {} in {}",
        "let v : 'a = {} in {}",
        "let (v, _) = ({}, 0) in {}",
        "let rec r _ = {} in let v = r 0 in {}",
        "(fun v -> {1}) {0}",
        "match {} with v -> {}",
        "match (0, {}) with (_, v) -> {}",
        "match [{}] with v :: _ -> {}",
        "match {} with v -> {} | _ :: _ -> ([], [])",
    ]
    values = ["[]", "(fst ([], 0))", "outer", "(outer 0)", "[outer]", "([] : 'a)", "([] : 'b list)"]
    uses = ["(1 :: v, true :: v)", "(v, v)"]
    bodies = [binder.format(value, use) for binder in binders for value in values for use in uses]
    top_level = [f"let outer _ = [] let v = {value};; {use}" for value in values for use in uses]
    return [f"fun outer -> {body}" for body in bodies] + top_level
