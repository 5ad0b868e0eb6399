"""A number is read whole or not at all."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.meaning.quantities.amounts import amounts, bounds, unread

quick = settings(max_examples=200, derandomize=True, deadline=None)

SMALL = """zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen
    seventeen eighteen nineteen""".split()  # noqa: SIM905
TENS = [None, None, "twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety"]
FRACTIONS = {
    0.5: [" 1/2", "-1/2", "½", " ½", " and a half", " and one-half", "-and-a-half", " and 1/2"],
    0.25: [" 1/4", "¼", " and a quarter", " and one quarter"],
    0.75: [" 3/4", "-3/4", "¾", " and three-quarters"],
}
MINUSES = ["-", "- ", "−", "− ", "–", "minus ", "negative "]
# Each has the end that its number sets.
FRAMES = [
    ("Level ≥ {} mg/dL", "low"),
    ("Level below {} mmol/L at screening", "high"),
    ("Level of {} U/L or more", "low"),
    ("Level (no more than {} kg), or asthma", "high"),
]


def in_words(number, hyphen, conjunction):
    for size, name in ((10**6, "million"), (1000, "thousand"), (100, "hundred")):
        if number >= size:
            count, rest = divmod(number, size)
            tail = f"{conjunction if rest < 100 else ' '}{in_words(rest, hyphen, conjunction)}" if rest else ""
            return f"{in_words(count, hyphen, conjunction)} {name}{tail}"
    if number < 20:
        return SMALL[number]
    return TENS[number // 10] + (hyphen + SMALL[number % 10] if number % 10 else "")


@st.composite
def numbers(draw):
    """A number, and one way to write it."""
    whole = draw(st.integers(1, 130) | st.integers(1, 2_000_000))
    spelled = in_words(whole, draw(st.sampled_from(" -")), draw(st.sampled_from([" ", " and "])))
    digit = draw(st.integers(1, 9))
    ways = [(whole, str(whole)), (whole, f"{whole:,}"), (whole, spelled), (whole, f"{spelled} ({whole})")]
    if whole < 100:
        ways += [(whole + digit / 10, f"{whole}{point}{digit}") for point in ".,·"]
        ways += [(whole + digit / 10, f"{spelled} point {SMALL[digit]}"), (digit / 10, f".{digit}")]
        fraction = draw(st.sampled_from(list(FRACTIONS)))
        written = draw(st.sampled_from(FRACTIONS[fraction]))
        ways += [(whole + fraction, f"{spelled if 'and' in written else whole}{written}")] * 3
    return draw(st.sampled_from(ways))


@st.composite
def garbled_numbers(draw):
    written = draw(st.sampled_from(["1.8", "10.5", "0.75", "100,000", "1,500", "120", "450", "101", "2.0", "18.01"]))
    slips = {"0": ["O", "o"], "1": ["l"], ".": ["..", ".,", ",,", " .", ". "], ",": [",,", ",."]}
    at = draw(st.sampled_from([at for at, sign in enumerate(written) if sign in slips]))
    # A last "l" is the litre.
    slip = "I" if written[at:] == "1" else draw(st.sampled_from(slips[written[at]]))
    return written[:at] + slip + written[at + 1 :]


@quick
@given(numbers(), st.sampled_from(["", *MINUSES]), st.sampled_from(FRAMES))
def test_a_number_is_read_whole(number, minus, frame):
    text = frame[0].format(minus + number[1])
    (amount,) = amounts(text)
    assert getattr(amount, frame[1]) == pytest.approx(-number[0] if minus else number[0])
    assert not amount.exact
    assert unread(text) == []


@quick
@given(st.lists(st.integers(-40, 40), min_size=2, max_size=2, unique=True), st.data())
def test_both_ends_of_a_range_keep_their_signs(ends, data):
    low, high = sorted(end / 4 for end in ends)
    minus = data.draw(st.sampled_from(["-", "−", "minus "]))
    written = [f"{minus if end < 0 else data.draw(st.sampled_from(['', '+']))}{abs(end):.2f}" for end in (low, high)]
    frame = data.draw(st.sampled_from(["of {} to {}", "of {} - {}", "between {} and {}", "from {}~{}"]))
    assert bounds(f"Error {frame.format(*written)} diopters") == f"[{low:g},{high:g}] [diop]"


@quick
@given(
    garbled_numbers(),
    st.sampled_from([frame for frame, _ in FRAMES if "of {}" not in frame] + ["Level 0.1-{} mg/dL", "Within {} days"]),
)
def test_no_piece_of_a_garbled_number_is_read(garbled, frame):
    text = frame.format(garbled)
    assert amounts(text) == []
    assert unread(text)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("T-score ≤ - 2.5", "(,-2.5]"),
        ("T-score: -2.5 or lower", "(,-2.5]"),
        ("T-score between -1.0 and -2.5", "[-2.5,-1]"),
        ("-2.5 < T-score < -1", "(-2.5,-1)"),
        ("Sedation score - 3 to - 1", "[-3,-1]"),
        ("Sphere -6.00--1.00 D", "[-6,-1] [diop]"),
        ("Between -1.25 D and -4.50 D", "[-4.5,-1.25] [diop]"),
        ("Height < -2 or > plus 2 SD", "(,-2) {SD}; (2,) {SD}"),
        ("Age -18 years or more", "[18,) a"),
        ("Age - 18-30 years", "[18,30] a"),
        ("BMI 20 -30", "[20,30]"),
        ("BMI 18--30", "[18,30]"),
        ("Stable for at least - 3 months", "[3,) mo"),
        ("Stable weight (+/- 2 kg, or plus or minus 5%)", ""),
        ("Weight between one hundred and two hundred kg", "[100,200] kg"),
        ("Loss between five hundred and one thousand mL", "[500,1000] mL"),
        ("Count of one to two million/mL", "[1e+06,2e+06] /mL"),
        ("Count above a hundred thousand/mm3", "(100000,) /uL"),
        ("Bilirubin above one and one-half times the upper limit of normal", "(1.5,) ULN"),
        ("Transfusion within 1-1/2 years", "(,1.5] a"),
        ("Pain within three quarters of an hour", "(,0.75] h"),
        ("Tumour in more than one-third of the liver", "(0.333333,)"),
        ("At least one third-generation inhibitor", "[1,)"),
        ("A drug within one half-life", ""),
        ("Height over 6 feet 3 inches", "(6.25,) [ft_i]"),
        ("Aged 5 to 17 years 6 months", "[5,17.5] a"),
        ("Over 18 years and 6 months on treatment", "(18,) a; (6,) mo"),
        ("Gestation > 36w6d", "(36.8571,) wk"),
        ("Stroke in the last year and one-half", "(,1.5] a"),
        ("Hemoglobin ≥ \uff19\uff0e\uff15 g/dL", "[9.5,) g/dL"),
        ("Index ≥ 6, of any cause", "[6,)"),
        ("Ratio ≥ 3:1", "[3,)"),
        ("Fever ≥ 38oC", "[38,) Cel"),
        ("Age 18y rs old and above", "[18,) a"),
        ("Age 18 yeasr old and above", "[18,) a"),
        ("Lymphocytes ≥ 500/ µ L", "[500,) /uL"),
        ("Grade 2 neuropathy or higher", "[2,)"),
        ("Creatinine < 1.5 x the treating centre ULN", "(,1.5) ULN"),
    ],
)
def test_signs_words_and_parts(text, expected):
    assert bounds(text) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Creatinine < 1.5.2 mg/dL", ["1.5.2"]),
        ("Platelets > 10,0000/mm3", ["10,0000"]),
        ("Platelets > 100,00/mm3", ["100,00"]),
        ("Hemoglobin > 1Og/dL", ["1"]),
        ("Hemoglobin > 1l g/dL", ["1"]),
        ("Age > I8 years", ["8"]),
        ("Age 1O-20 years", ["1"]),
        ("Temperature ≤ 37, 1 °C", ["37", "1"]),
        ("Neutrophils > 1 250/mm3", ["1", "250"]),
        ("Neutrophils > 1.5 x 10/L", ["1.5", "10"]),
        ("Stroke within 11/2 years", ["11"]),
        ("Bilirubin ? 1.5 times ULN", ["1.5"]),
        ("Stroke within 1.1/2 years", ["1.1"]),
        ("Platelets ≥ 1O0 x 10^9/L", ["1", "0", "10"]),
        ("Platelets ≥ 100 x 1O^9/L", ["100", "1"]),
        ("Platelets ≥ 100,0 00/mm3", ["100,0", "00"]),
        ("Hemoglobin ≥ 9_5 g/dL", ["9", "5"]),
        ("Age 1 8 years or older", ["8"]),
        ("Creatinine < ..8", ["8"]),
        ("ECOG 0-l", ["0"]),
        ("ECOG O-1", ["1"]),
        ("RASS -4", ["4"]),
        ("Antibodies >- 30%", ["30"]),
        ("Hemoglobin -9 g/dL", ["9"]),
        ("Creatinine > 1.5 x baseline", ["1.5"]),
    ],
)
def test_what_cannot_be_read_whole_is_reported(text, expected):
    assert (bounds(text), unread(text)) == ("", expected)


@pytest.mark.parametrize(
    "text",
    [
        "Type 2 diabetes with HbA1c > 7%", "COVID-19 on day 3", "A 6-minute walk", "See section 4.1.2", "CYP3A4 or 2D6",
        "A drug within 5 half-lives or 30 days", "O2 saturation < 90% with PEEP ≥ 5 cmH2O", "Weight stable (± 2 kg)",
    ],
)  # fmt: skip
def test_names_and_numbers_that_were_read_are_not_reported(text):
    assert unread(text) == []
