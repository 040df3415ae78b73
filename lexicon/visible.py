"""What a lipreader can see of each phoneme: published viseme classes, and articulation."""

# For the paper's Table I, which names only two visemes: /b p m/, and Walden et al.'s
# /g k n t d y/. The others follow Auer & Bernstein's 12 classes, or the place of articulation.
VISEMES = "pbmM fv TD SZCJ wr sz tdnNkgGyh lL uUYR oW iIeE@| O cAa^x".split()  # noqa: SIM905

# Auer & Bernstein's (1997) 10, 12, 19 and 28 nested classes. docs/methods/costs.md lists the
# symbols that are added or moved.
NESTED_CLASSES = [
    classes.split()
    for classes in (
        "uUYR oW iI|eE@ OcAa^x pbmM fv lLnNkygGhdtsz wr TD SCZJ",
        "uUYR oW iI|eE@ O cAa^x pbmM fv lLnNkygGh dtsz wr TD SCZJ",
        "uUYR oW iI| eE @ O c Aa^x pbmM fv lL nNky gG h d tsz wr TD SCZJ",
        "uY U R o W iI| eE @ O c A a^x pbmM fv lL nN ky gG h d t sz wr TD S C Z J",
    )
]

# Model-labelled from the usual articulatory descriptions, not measured; each scale is 0 to 1.
# Mouth opening, lip rounding, lip contact, teeth showing, tongue showing.
CONSONANT_SHAPES = {
    "pbmM": (0.0, 0.0, 1.0, 0.0, 0.0),
    "fv": (0.1, 0.0, 0.7, 0.7, 0.0),
    "TD": (0.3, 0.0, 0.0, 0.7, 1.0),
    "sz": (0.1, 0.0, 0.0, 1.0, 0.1),
    "td": (0.3, 0.0, 0.0, 0.7, 0.3),
    "nN": (0.3, 0.0, 0.0, 0.5, 0.3),
    "lL": (0.4, 0.0, 0.0, 0.5, 0.6),
    "SZCJ": (0.2, 0.7, 0.0, 1.0, 0.0),
    "y": (0.3, 0.0, 0.0, 0.6, 0.0),
    "kgG": (0.5, 0.0, 0.0, 0.4, 0.0),
    "h": (0.6, 0.0, 0.0, 0.3, 0.0),
    "r": (0.2, 0.7, 0.2, 0.3, 0.0),
    "w": (0.1, 1.0, 0.3, 0.0, 0.0),
}
# Mouth opening and lip rounding at the start, the same at the end, and length.
VOWEL_SHAPES = {
    "i": (0.2, 0.0, 0.2, 0.0, 0.7),
    "I": (0.3, 0.1, 0.3, 0.1, 0.4),
    "|": (0.3, 0.2, 0.3, 0.2, 0.2),
    "e": (0.5, 0.0, 0.3, 0.0, 0.8),
    "E": (0.6, 0.1, 0.6, 0.1, 0.4),
    "@": (0.9, 0.0, 0.9, 0.0, 0.7),
    "a": (1.0, 0.3, 1.0, 0.3, 0.7),
    "A": (0.9, 0.2, 0.4, 0.1, 0.9),
    "W": (0.9, 0.2, 0.4, 0.8, 0.9),
    "^": (0.6, 0.3, 0.6, 0.3, 0.4),
    "x": (0.4, 0.3, 0.4, 0.3, 0.2),
    "c": (0.8, 0.6, 0.8, 0.6, 0.7),
    "o": (0.5, 0.8, 0.3, 0.9, 0.8),
    "O": (0.6, 0.8, 0.3, 0.1, 0.9),
    "U": (0.3, 0.7, 0.3, 0.7, 0.4),
    "u": (0.1, 1.0, 0.1, 1.0, 0.7),
    "Y": (0.2, 0.4, 0.1, 1.0, 0.8),
    "R": (0.3, 0.6, 0.3, 0.6, 0.7),
}
