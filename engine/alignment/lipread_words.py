"""How far apart real lipreaders keep each two phonemes.

The figures are the learned channel's, fitted to 16,619 guesses at 1,148 silently spoken words from
Krason, Zhang, Man & Vigliocco (2024), Behavior Research Methods 56, 4786-4801. They are printed by
`python -m tests.verification.calibration`.
"""

from functools import cache

import numpy as np

from ...lexicon import SYMBOLS

# A step is a fall in similarity by a factor of the square root of e, and 9 means 9 or more. Each
# row has a phoneme's steps from those of its kind, vowel or consonant, that are listed above it.
_VOWELS = """
i
I 1
e 42
E 521
@ 9411
a 98965
A 863335
W 9998999
^ 94533229
c 999892694
o 9999949663
O 77789559936
U 958792994143
u 9999979974463
R 89999659667928
Y 979989995667418
x 4555666968696939
| 23546979999799892
"""
_CONSONANTS = """
L
M 6
N 58
p 569
t 5659
k 64573
f 979999
T 7669897
s 86492799
S 578938994
C 4789379950
b 95709899999
d 573813992448
g 8759419977693
v 95699906999799
D 767969919989585
z 5539179904392996
Z 66685787500865877
J 679936995009399950
m 8691989999917899989
n 47793297587922964287
G 473933999969329565792
l 7889539699894296979829
r 98997678978885679658796
w 989999999999999997999893
y 7636328874382387668926267
h 96547299999663696795364786
"""


@cache
def measured_steps() -> np.ndarray:
    """Stimulus x response steps, in the order of the inventory; 0 between the two kinds."""
    steps = np.zeros((len(SYMBOLS),) * 2, int)
    for kind in (_VOWELS, _CONSONANTS):
        rows = kind.strip().splitlines()
        codes = [SYMBOLS.index(row[0]) for row in rows]
        for number, row in enumerate(rows):
            steps[codes[number], codes[:number]] = list(map(int, row[2:]))
    return steps + steps.T
