"""Published networks and their answers: example, inputs, outputs."""

import itertools

BITS = list(itertools.product([0, 1], repeat=2))
MARATHON = [(10, 4, 0.85), (9.5, 4.8, 0.3), (9, 3.4, 0.1), (8, 2.3, 0.9), (9, 4, 0.8), (2, 3, 0.3)]

WORKED = {
    "one-weight": [([30], [226.8])],
    "toes": [([9], [0.9]), ([10], [1]), ([8.5], [0.85]), ([9.5], [0.95])],
    "players": [([9], [0.9]), ([11], [1.1])],
    "dot-product": [([2, 3, 4], [56])],
    "three-inputs": [([30, 3, 80], [235.1])],
    "marathon": [
        (row, [y]) for row, y in zip(MARATHON, [2.20085, 2.3903, 1.9201, 1.4909, 2.1008, 1.1003], strict=True)
    ],
    "win": [([9, 7.2, 0.85], [0.8574])],
    "three-outputs": [([0.65], [0.195, 0.13, 0.585])],
    "jogging": [([30, 3, 80], [235.1, 0.38304, 8.79])],
    "stacked": [([8.5, 0.65, 1.2], [0.2135, 0.145, 0.5065])],
    "chance": [([9], [0.880797078])],
    "stop-or-go": [
        ([sign, stopped, red, limit], [int(not (red or (sign and not stopped)))])
        for sign, stopped, red, limit in itertools.product([1, 0], [0, 1], [0, 1], [0, 1])
    ],
    "nand": [(bits, [1 - bits[0] * bits[1]]) for bits in BITS],
    "half-adder": [(bits, [bits[0] ^ bits[1], bits[0] & bits[1]]) for bits in BITS],
    "xor": [(bits, [bits[0] ^ bits[1]]) for bits in BITS],
    "slopes": [([-1, -2], [0.731058579])],
}
