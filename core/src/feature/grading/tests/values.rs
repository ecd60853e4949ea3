use super::*;

#[track_caller]
fn check_value(key: &str, right: &str, wrong: &str) {
    check("", key, Form::Any, &[(Right, right), (Wrong, wrong)]);
}

#[test]
fn a_number_can_be_written_in_many_ways() {
    let half = r"0,5 ¦ 1/2 ¦ 0.50 ¦ .5 ¦ 50% ¦ 50 \% ¦ ½ ¦ \frac{1}{2} ¦ $\dfrac12$ ¦ \(0{,}5\) ¦ 2⁻¹ ¦ 1 : 2 ¦ 5e-1";
    for key in ["1/2", "0,5", r"$\frac{1}{2}$"] {
        check_value(key, half, "0.51 ¦ 5 ¦ -1/2 ¦ 50");
    }
    check_value("-6", "−6 ¦ -2 × 3 ¦ 2·(−3) ¦ -6. ¦ -6! ¦ -6?", "6");
    check_value("-2.5", r"-2 1/2 ¦ -2½ ¦ -2\frac{1}{2}", "-2(1/2)");
    check_value("1/3", "2/6", "0.33 ¦ 0.333333333333333");
    check_value("120", "5! ¦ 120!", "5");
}

#[test]
fn a_reason_may_follow_the_answer() {
    check_value("4", "4, because it is twice 2 ¦ x = 4 since 2x = 8 ¦ Vier, denn zwei mal zwei", "5 because I guess");
    check("", "4", Form::Any, &[(Unreadable, "I am lost, because 4 seems odd ¦ because 4 is even")]);
}

#[test]
fn the_key_decides_what_a_comma_means() {
    check_value("1000", r"1,000 ¦ 1.000 ¦ 1 000 ¦ 1\,000", "1,00 ¦ 100");
    check_value("1.5", "1,5 ¦ 1,500", "15");
    check_value("1,234,567.5", "1.234.567,5 ¦ 1234567,5", "1,234");
    check_value("1, 5", "1,5 ¦ 5,1", "1.5");
}

#[test]
fn spoken_numbers_are_read() {
    let half = "One half. ¦ a half ¦ Half. ¦ one-half ¦ ein halb ¦ Einhalb. ¦ null Komma fünf ¦ 0 Komma 5 ¦ \
                zero point five ¦ fifty percent ¦ one over two ¦ eins durch zwei ¦ five tenths ¦ drei Sechstel";
    check_value("0.5", half, "a third ¦ one ¦ zwei");
    check_value("3/4", "Three quarters. ¦ 3 fourths ¦ drei Viertel ¦ Dreiviertel ¦ null Komma fünfundsiebzig", "3");
    check_value("2.5", "two and a half ¦ 2 and one half ¦ zweieinhalb ¦ five halves", "anderthalb");
    check_value("-3", "minus three ¦ Negative 3. ¦ Minus drei!", "three");
    check_value("21", "twenty-one ¦ Twenty one. ¦ einundzwanzig", "twelve ¦ zwölf");
    check_value("105", "one hundred and five ¦ a hundred five ¦ hundertfünf ¦ einhundertundfünf", "one and five");
    check_value("2345", "two thousand three hundred forty-five ¦ zweitausenddreihundertfünfundvierzig", "tausend");
    check_value("1500000", "1.5 million ¦ 1,5 Millionen ¦ one million five hundred thousand", "a million");
    check("", "5", Form::Any, &[(Unreadable, "two three")]);
}

#[test]
fn words_around_an_answer_are_passed_over() {
    let four = "The answer is 4. ¦ It's 4 ¦ It’s a four! ¦ x equals 4 ¦ X is four. ¦ Um, I think it's 4. ¦ Is it 4? ¦ \
                4, I think ¦ Answer: 4 ¦ Die Antwort ist vier. ¦ x ist gleich 4 ¦ Vier, oder? ¦ = 4";
    check_value("4", four, "The answer is 5. ¦ x gleich fünf ¦ 4 or 5");
}

#[test]
fn equal_expressions_are_one_answer() {
    check_value("2x+2", "2(x+1) ¦ (x+1)2 ¦ 2 + 2*X ¦ Two x, plus two. ¦ zwei mal x plus zwei", "2x+1 ¦ 2x ¦ 4 ¦ x");
    check_value(
        "x^2",
        "x² ¦ x**2 ¦ x squared ¦ X-squared ¦ x hoch zwei ¦ x Quadrat ¦ x to the second power",
        "2x ¦ x³",
    );
    check_value("x*y - y", "y(x-1) ¦ xy - y ¦ -y+yx", "xy - x");
    check_value("x+1", "(x²-1)/(x-1)", "|x+1| ¦ x+1.000000000001");
    check_value("x-3", "x+-3", "3-x");
    check_value("x/2", "half x ¦ x halbe ¦ 0,5x", "2/x");
    check_value("|x|", "sqrt(x^2) ¦ abs(x)", "x");
    check_value(r"\sqrt{x-10}", "(x-10)^0.5", "sqrt(x)-10");
    check_value("sin(2x)", r"2 sin x cos x ¦ 2\sin(x)\cos(x)", "2sinx");
    check_value("e^(2x)", "exp(2x) ¦ (e^x)²", "e^x");
    check_value(r"2\sqrt{2}", r"√8 ¦ the square root of eight ¦ Wurzel aus 8 ¦ \sqrt[4]{64}", "2.83");
    check_value(r"2\pi r", "2πr ¦ two pi r", "6.28r");
}

#[test]
fn equations_may_be_named_or_rearranged() {
    check_value("x = 4", "4 ¦ 4 = x ¦ x = 8/2 = 4", "x = 5 ¦ -4");
    check("Where do $x$ and $y$ meet?", "x = 4", Form::Any, &[(Wrong, "y = 4"), (Unreadable, "z = 4")]);
    let line = "2x+1 ¦ y = 2x+1 ¦ f(x) = 1+2x ¦ y - 1 = 2x ¦ 4x - 2y + 2 = 0 ¦ x = (y-1)/2 ¦ \
                f of x equals two x plus one ¦ Why equals 2x plus 1.";
    for key in ["y = 2x+1", "2x+1", "f(x) = 2x+1", "2x - y = -1"] {
        check_value(key, line, "y = 2x-1 ¦ x = 2y+1 ¦ y = y ¦ 0 = 0 ¦ 2x+1 = 0");
    }
    let above = [(Right, "3 < x ¦ x is greater than three"), (WrongForm, "2x > 6"), (Wrong, "x < 3 ¦ x >= 3 ¦ 3")];
    check("", "x > 3", Form::Any, &above);
}

#[test]
fn points_have_an_order_and_solutions_have_none() {
    let point = r"(1,2) ¦ (1; 2) ¦ P(1|2) ¦ 1, 2 ¦ y = 2, x = 1 ¦ \left(1, \frac42\right) ¦ (x, y) = (1, 2)";
    for key in ["(1, 2)", "(1,2)", "x = 1, y = 2"] {
        check_value(key, point, "(2, 1) ¦ 2, 1 ¦ x = 2 and y = 1 ¦ (1, 2, 3) ¦ 1");
    }
    check_value("(0,5; 2)", "(1/2, 2) ¦ (0,5|2)", "(0, 5, 2)");
    check_value("(1, 2), (3, 4)", "(3|4) und (1|2)", "(1, 2) ¦ (1, 4), (3, 2)");
    let roots =
        r"-2, 2 ¦ x = ±2 ¦ x_1 = -2; x_2 = 2 ¦ x₁=2, x₂=-2 ¦ L = \{-2; 2\} ¦ plus or minus two ¦ 2 oder minus 2";
    check_value("x = 2 or x = -2", roots, "2 ¦ 2, 2 ¦ 2, -2, 0");
    check("", "2, -2", Form::Any, &[(Right, "x = +-2"), (Unreadable, "x1=2 x2=-2")]);
}

#[test]
fn a_unit_has_to_come_from_the_key_or_the_question() {
    let length = [(Right, "5 ¦ 5cm ¦ five centimetres ¦ x = 5 Zentimeter"), (Wrong, "6 cm"), (Unreadable, "0.05 m")];
    check("", r"$5\,\text{cm}$", Form::Number, &length);
    check("How long is it, in cm?", "5", Form::Number, &length);
    check("", "5", Form::Any, &[(Unreadable, "5 cm ¦ 5 apples")]);
    check("How many apples?", "5", Form::Any, &[(Right, "five apples"), (Wrong, "6 apples")]);
    check_value("12 m^2", "12 ¦ 12m² ¦ twelve square meters ¦ 12 Quadratmeter", "13 m²");
    check_value("3 m/s", "3 meters per second", "4 m/s");
    check_value(r"90^\circ", "90 ¦ 90° ¦ ninety degrees", "45 Grad");
    check_value("2.50 €", "€2.50 ¦ 2,50 Euro", "2");
    check_value("25%", "25 ¦ 1/4", "2.5");
    check("What percent is shaded?", "25", Form::Any, &[(Right, "25%")]);
    check("What is 50% of 50?", "25", Form::Any, &[(Wrong, "25%")]);
    check("Simplify $2m + 3m$.", "5m", Form::Any, &[(Right, "5 m"), (Wrong, "5")]);
}

#[test]
fn working_and_names_around_an_answer_do_no_harm() {
    use crate::chat::learning::Form;
    use crate::feature::grading::{Grade, maths};
    for (given, expected) in [
        ("2x=4, x=2", Grade::Right),
        ("2x = 4 ⇒ x = 2", Grade::Right),
        ("x=1, x=2", Grade::Wrong),
        ("the result = 2", Grade::Right),
        ("why is x = 2", Grade::Unreadable),
    ] {
        assert_eq!(maths(given, "2", Form::Any, "Solve $2x+3=7$."), expected, "{given}");
    }
}
