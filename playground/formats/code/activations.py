"""Each activation in each language."""

from typing import NamedTuple


class Recipe(NamedTuple):
    call: str  # {x} is the sum, and {p} the activation's parameter.
    definition: str = ""


class Recipes(NamedTuple):
    python: Recipe
    numpy: Recipe
    torch: Recipe
    csharp: Recipe


def _python(name: str, *body: str, given: str = "total", parameter: str = "") -> Recipe:
    call = f"{name}({{x}}, {parameter}={{p}})" if parameter else f"{name}({{x}})"
    head = f"def {name}({given}, {parameter}):" if parameter else f"def {name}({given}):"
    return Recipe(call, "\n    ".join([head, *body]))


def _arrays(name: str, *body: str, parameter: str = "") -> Recipe:
    return _python(name, *body, given="sums", parameter=parameter)


def _csharp(name: str, *body: str, given: str = "double total", parameter: str = "") -> Recipe:
    call = f"{name}({{x}}, {parameter}: {{p}})" if parameter else f"{name}({{x}})"
    head = f"static {given.split()[0]} {name}({given}{f', double {parameter}' if parameter else ''})"
    return Recipe(call, "\n    ".join([head + "\n{", *body]) + "\n}")


_UNCHANGED = Recipe("{x}")
_WHY_LARGEST = "Taking it off changes nothing, and prevents overflow."

ACTIVATIONS = {
    "linear": Recipes(_UNCHANGED, _UNCHANGED, _UNCHANGED, _UNCHANGED),
    "step": Recipes(
        _python(
            "step",
            "if total == 0:",
            "    return at_zero",
            "return 1.0 if total > 0 else 0.0",
            parameter="at_zero",
        ),
        Recipe("np.heaviside({x}, {p})"),
        _arrays("step", "return torch.where(sums == 0, at_zero, (sums > 0).double())", parameter="at_zero"),
        _csharp("Step", "if (total == 0) return atZero;", "return total > 0 ? 1 : 0;", parameter="atZero"),
    ),
    "sigmoid": Recipes(
        _python(
            "sigmoid",
            "if total < -700:  # math.exp would overflow.",
            "    return 0.0",
            "return 1 / (1 + math.exp(-total))",
        ),
        _arrays("sigmoid", 'with np.errstate(over="ignore"):', "    return 1 / (1 + np.exp(-sums))"),
        Recipe("torch.sigmoid({x})"),
        _csharp("Sigmoid", "return 1 / (1 + Math.Exp(-total));"),
    ),
    "tanh": Recipes(
        Recipe("math.tanh({x})"), Recipe("np.tanh({x})"), Recipe("torch.tanh({x})"), Recipe("Math.Tanh({x})")
    ),
    "relu": Recipes(
        _python("relu", "return max(total, 0.0)"),
        _arrays("relu", "return np.maximum(sums, 0.0)"),
        Recipe("torch.relu({x})"),
        _csharp("Relu", "return Math.Max(total, 0);"),
    ),
    "leaky_relu": Recipes(
        _python("leaky_relu", "return total if total > 0 else slope * total", parameter="slope"),
        _arrays("leaky_relu", "return np.where(sums > 0, sums, slope * sums)", parameter="slope"),
        Recipe("nn.functional.leaky_relu({x}, {p})"),
        _csharp("LeakyRelu", "return total > 0 ? total : slope * total;", parameter="slope"),
    ),
    "gelu": Recipes(
        _python("gelu", "return total * math.erfc(-total / math.sqrt(2)) / 2"),
        _arrays("gelu", "return sums * np.vectorize(math.erfc)(-sums / math.sqrt(2)) / 2"),
        Recipe("nn.functional.gelu({x})"),
        _csharp(
            "Gelu",
            "// C# has no erf, so a series gives the share of the normal distribution below the total.",
            "if (Math.Abs(total) > 8) return Math.Max(total, 0);",
            "double series = 0, term = total;",
            "for (int n = 3; n < 400; n += 2)",
            "{",
            "    series += term;",
            "    term *= total * total / n;",
            "}",
            "return total * (0.5 + series * Math.Exp(-total * total / 2) / Math.Sqrt(2 * Math.PI));",
        ),
    ),
    "gelu_tanh": Recipes(
        _python(
            "gelu_tanh",
            "inner = math.sqrt(2 / math.pi) * (total + 0.044715 * total * total * total)",
            "return total * (1 + math.tanh(inner)) / 2",
        ),
        _arrays(
            "gelu_tanh",
            "inner = np.sqrt(2 / np.pi) * (sums + 0.044715 * sums**3)",
            "return sums * (1 + np.tanh(inner)) / 2",
        ),
        Recipe('nn.functional.gelu({x}, approximate="tanh")'),
        _csharp(
            "GeluTanh",
            "double inner = Math.Sqrt(2 / Math.PI) * (total + 0.044715 * total * total * total);",
            "return total * (1 + Math.Tanh(inner)) / 2;",
        ),
    ),
    "softmax": Recipes(
        _arrays(
            "softmax",
            f"largest = max(sums)  # {_WHY_LARGEST}",
            "powers = [math.exp(total - largest) for total in sums]",
            "whole = sum(powers)",
            "return [power / whole for power in powers]",
        ),
        _arrays(
            "softmax",
            f"largest = sums.max(axis=-1, keepdims=True)  # {_WHY_LARGEST}",
            "powers = np.exp(sums - largest)",
            "return powers / powers.sum(axis=-1, keepdims=True)",
        ),
        Recipe("torch.softmax({x}, dim=-1)"),
        _csharp(
            "Softmax",
            f"double largest = sums.Max();  // {_WHY_LARGEST}",
            "double whole = sums.Sum(total => Math.Exp(total - largest));",
            "return Array.ConvertAll(sums, total => Math.Exp(total - largest) / whole);",
            given="double[] sums",
        ),
    ),
    "log_softmax": Recipes(
        _arrays(
            "log_softmax",
            f"largest = max(sums)  # {_WHY_LARGEST}",
            "whole = sum(math.exp(total - largest) for total in sums)",
            "return [total - largest - math.log(whole) for total in sums]",
        ),
        _arrays(
            "log_softmax",
            f"largest = sums.max(axis=-1, keepdims=True)  # {_WHY_LARGEST}",
            "whole = np.exp(sums - largest).sum(axis=-1, keepdims=True)",
            "return sums - largest - np.log(whole)",
        ),
        Recipe("torch.log_softmax({x}, dim=-1)"),
        _csharp(
            "LogSoftmax",
            f"double largest = sums.Max();  // {_WHY_LARGEST}",
            "double whole = sums.Sum(total => Math.Exp(total - largest));",
            "return Array.ConvertAll(sums, total => total - largest - Math.Log(whole));",
            given="double[] sums",
        ),
    ),
}
