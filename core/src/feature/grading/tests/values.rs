use super::*;

#[track_caller]
fn check_value(key: &str, right: &str, wrong: &str) {
    check("", key, Form::Any, &[(Right, right), (Wrong, wrong)]);
}

#[test]
fn a_number_can_be_written_in_many_ways() {
    let half = r"0,5 ¦ 1/2 ¦ 0.50 ¦ .5 ¦ 50% ¦ 50 \% ¦ ½ ¦ \frac{1}{2} ¦ $\dfrac12$ ¦ \(0{,}5\) ¦ 1 : 2 ¦ 5e-1";
    for key in ["1/2", "0,5", r"$\frac{1}{2}$"] {
        check_value(key, half, "0.7 ¦ 5 ¦ -1/2");
    }
    check_value("-6", "−6 ¦ -6. ¦ -6! ¦ -6?", "6");
    check_value("-2.5", r"-2 1/2 ¦ -2½ ¦ -2\frac{1}{2}", "-1");
    check("", "1/3", Form::Any, &[(Right, "2/6"), (Unsure, "0.33 ¦ 0.3 ¦ 33% ¦ 0.333333333333333")]);
    check_value("120", "120!", "5");
}

#[test]
fn a_reason_may_follow_the_answer() {
    check_value("4", "4, because it is twice 2 ¦ x = 4 since 2x = 8 ¦ Vier, denn zwei mal zwei", "5 because I guess");
    check("", "4", Form::Any, &[(Unsure, "I am lost, because 4 seems odd ¦ because 4 is even")]);
}

#[test]
fn the_question_and_the_key_decide_what_a_comma_means() {
    check_value("1000", r"1,000 ¦ 1 000 ¦ 1\,000", "1,00 ¦ 100");
    check("Was ist das Produkt?", "1000", Form::Any, &[(Right, "1.000"), (Unsure, "1,000")]);
    check("What is the product?", "1000", Form::Any, &[(Right, "1,000"), (Unsure, "1.000")]);
    check_value("1.5", "1,5", "15");
    check_value("1,234,567.5", "1234567,5", "4,321");
    check_value("1, 5", "1,5", "1, 6");
}

#[test]
fn spoken_numbers_are_read() {
    let half = "One half. ¦ a half ¦ Half. ¦ one-half ¦ ein halb ¦ Einhalb. ¦ null Komma fünf ¦ 0 Komma 5 ¦ \
                zero point five ¦ fifty percent ¦ one over two ¦ eins durch zwei ¦ five tenths ¦ drei Sechstel";
    check_value("0.5", half, "a third ¦ zwei");
    check_value("3/4", "Three quarters. ¦ 3 fourths ¦ drei Viertel ¦ Dreiviertel ¦ null Komma fünfundsiebzig", "3");
    check_value("2.5", "two and a half ¦ 2 and one half ¦ zweieinhalb ¦ five halves", "anderthalb");
    check_value("-3", "minus three ¦ Negative 3. ¦ Minus drei!", "three");
    check_value("21", "twenty-one ¦ Twenty one. ¦ einundzwanzig", "twelve ¦ zwölf");
    check_value("105", "one hundred and five ¦ a hundred five ¦ hundertfünf ¦ einhundertundfünf", "fifteen");
    check_value("2345", "two thousand three hundred forty-five ¦ zweitausenddreihundertfünfundvierzig", "tausend");
    check_value("1500000", "1.5 million ¦ 1,5 Millionen ¦ one million five hundred thousand", "two thousand");
    check("", "5", Form::Any, &[(Unsure, "two three")]);
}

#[test]
fn words_around_an_answer_are_passed_over() {
    let four = "The answer is 4. ¦ It's 4 ¦ It’s a four! ¦ x equals 4 ¦ X is four. ¦ Um, I think it's 4. ¦ Is it 4? ¦ \
                4, I think ¦ Answer: 4 ¦ Die Antwort ist vier. ¦ x ist gleich 4 ¦ Vier, oder? ¦ = 4";
    check_value("4", four, "The answer is 5. ¦ x gleich fünf");
}

#[test]
fn equal_expressions_are_one_answer() {
    check_value("2x+2", "2(x+1) ¦ (x+1)2 ¦ 2 + 2*X ¦ Two x, plus two. ¦ zwei mal x plus zwei", "2x+1 ¦ 2x ¦ x");
    check_value(
        "x^2",
        "x² ¦ x**2 ¦ x squared ¦ X-squared ¦ x hoch zwei ¦ x Quadrat ¦ x to the second power",
        "2x ¦ x³",
    );
    check_value("x*y - y", "y(x-1) ¦ xy - y ¦ -y+yx", "xy - x");
    check_value("x+1", "(x²-1)/(x-1)", "|x+1|");
    check_value("x-3", "x+-3", "3-x");
    check_value("x/2", "half x ¦ x halbe ¦ 0,5x", "2/x");
    check_value("|x|", "sqrt(x^2) ¦ abs(x)", "x");
    check_value(r"\sqrt{x-10}", "(x-10)^0.5", "sqrt(x+10)");
    check_value("sin(2x)", r"2 sin x cos x ¦ 2\sin(x)\cos(x)", "2sinx");
    check_value("e^(2x)", "exp(2x) ¦ (e^x)²", "e^x");
    check_value(r"2\sqrt{2}", r"√8 ¦ the square root of eight ¦ Wurzel aus 8 ¦ \sqrt[4]{64}", "4");
    check_value(r"2\pi r", "2πr ¦ two pi r", "4πr");
}

#[test]
fn equations_may_be_named_or_rearranged() {
    check_value("x = 4", "4 ¦ 4 = x ¦ x = 8/2 = 4", "x = 5 ¦ -4");
    check("Where do $x$ and $y$ meet?", "x = 4", Form::Any, &[(Unsure, "y = 4 ¦ z = 4")]);
    let line = "2x+1 ¦ y = 2x+1 ¦ f(x) = 1+2x ¦ y - 1 = 2x ¦ 4x - 2y + 2 = 0 ¦ x = (y-1)/2 ¦ \
                f of x equals two x plus one ¦ Why equals 2x plus 1.";
    for key in ["y = 2x+1", "2x+1", "f(x) = 2x+1", "2x - y = -1"] {
        check_value(key, line, "y = 2x-1");
    }
    let above = [(Right, "3 < x ¦ x is greater than three"), (WrongForm, "2x > 6"), (Wrong, "x < 3 ¦ x >= 3")];
    check("", "x > 3", Form::Any, &above);
}

#[test]
fn points_have_an_order_and_solutions_have_none() {
    let point = r"(1,2) ¦ (1; 2) ¦ P(1|2) ¦ 1, 2 ¦ y = 2, x = 1 ¦ \left(1, 2\right) ¦ (x, y) = (1, 2)";
    for key in ["(1, 2)", "(1,2)", "x = 1, y = 2"] {
        check_value(key, point, "(2,1) ¦ 2, 1 ¦ x = 2 and y = 1");
    }
    check_value("(0,5; 2)", "(1/2, 2) ¦ (0,5|2)", "(5, 2)");
    check_value("(1, 2), (3, 4)", "(3|4) und (1|2)", "(1, 2) ¦ (1, 4), (3, 2)");
    let roots =
        r"-2, 2 ¦ x = ±2 ¦ x_1 = -2; x_2 = 2 ¦ x₁=2, x₂=-2 ¦ L = \{-2; 2\} ¦ plus or minus two ¦ 2 oder minus 2";
    check_value("x = 2 or x = -2", roots, "2 ¦ 2, 2");
    check("", "2, -2", Form::Any, &[(Right, "x = +-2"), (Unsure, "x1=2 x2=-2")]);
}

#[test]
fn a_unit_has_to_come_from_the_key_or_the_question() {
    let length = [(Right, "5 ¦ 5cm ¦ five centimetres ¦ x = 5 Zentimeter"), (Wrong, "6 cm"), (Unsure, "0.05 m")];
    check("", r"$5\,\text{cm}$", Form::Number, &length);
    check("How long is it, in cm?", "5", Form::Number, &length);
    check("", "5", Form::Any, &[(Unsure, "5 cm ¦ 5 apples")]);
    check("How many apples?", "5", Form::Any, &[(Right, "five apples"), (Wrong, "6 apples")]);
    check_value("12 m^2", "12 ¦ 12m² ¦ twelve square meters ¦ 12 Quadratmeter", "13 m²");
    check_value("3 m/s", "3 meters per second", "4 m/s");
    check_value(r"90^\circ", "90 ¦ 90° ¦ ninety degrees", "45 Grad");
    check_value("2.50 €", "€2.50 ¦ 2,50 Euro", "4");
    check_value("25%", "25 ¦ 1/4", "2.5");
    check("What percent is shaded?", "25", Form::Any, &[(Right, "25%")]);
    check("What is 50% of 50?", "25", Form::Any, &[(Unsure, "25%")]);
    check("Simplify $2m + 3m$.", "5m", Form::Any, &[(Right, "5 m"), (Wrong, "6m")]);
}

#[test]
fn working_and_names_around_an_answer_do_no_harm() {
    use crate::chat::learning::Form;
    use crate::feature::grading::{Grade, maths};
    for (given, expected) in [
        ("2x=4, x=2", Grade::Right),
        ("2x = 4 ⇒ x = 2", Grade::Right),
        ("x=1, x=2", Grade::Unsure),
        ("the result = 2", Grade::Right),
        ("why is x = 2", Grade::Unsure),
    ] {
        assert_eq!(maths(given, "2", Form::Any, "Solve $2x+3=7$."), expected, "{given}");
    }
}

#[test]
fn units_convert_unless_converting_is_the_task() {
    let trip = [
        (Right, "1.5 ¦ 90 minutes ¦ 1h30 ¦ 1 h 30 min ¦ an hour and a half ¦ 5400 s"),
        (Wrong, "3 hours ¦ 80 minutes ¦ 1.5 minutes ¦ 7"),
        (Unsure, "90 ¦ 1.5 km"),
    ];
    check("How long does a 120 km trip take at 80 km/h?", "1.5 hours", Form::Any, &trip);
    check("What is 1.5 hours in minutes?", "90", Form::Any, &[(Right, "90 min"), (Unsure, "1.5 hours ¦ 5400 s")]);
    check(
        "What is the speed?",
        "72 km/h",
        Form::Any,
        &[(Right, "20 m/s ¦ 72 kph"), (Wrong, "72 mph"), (Unsure, "44.7 mph")],
    );
    check("What is the volume?", "2 l", Form::Any, &[(Right, "2000 cm³ ¦ 2 dm^3"), (Wrong, "2 ml")]);
    check("What is the area of 3 m by 4 m?", "12", Form::Any, &[(Unsure, "12 m ¦ 12 m²")]);
    check("What is the power?", "2 MW", Form::Any, &[(Unsure, "2 mW ¦ 2000")]);
    check("What is its weight?", "49 N", Form::Any, &[(Unsure, "50 N"), (Wrong, "5 N")]);
    check("What is the temperature?", "20 °C", Form::Any, &[(Right, "20 degrees ¦ 20°C"), (Unsure, "20 °F ¦ 68 °F")]);
}

#[test]
fn money_has_its_currency_and_its_languages_marks() {
    let dollars =
        [(Right, "1260 ¦ $1,260.00 ¦ 1 260 dollars ¦ It costs $1260"), (Wrong, "$60"), (Unsure, "€1260 ¦ 1.260")];
    check("You invest $1,200 at 5%. How much do you have?", "$1,260", Form::Any, &dollars);
    let euros = [(Right, "1250 ¦ 1.250,00 € ¦ 1250,- ¦ 1250 Euro"), (Wrong, "1,25 €"), (Unsure, "1,250")];
    check("Wie viel sind 10 % von dem Preis?", "1.250 €", Form::Any, &euros);
    check("What is the change?", "$1.50", Form::Any, &[(Right, "150 cents"), (Unsure, "150 ¦ -1.50")]);
}

#[test]
fn only_the_rounding_that_is_asked_for_is_judged() {
    for key in ["28.27", r"9\pi"] {
        let cases = [(Right, "28.27 ¦ ≈ 28.27"), (Wrong, "18.85"), (Unsure, "28.3 ¦ 28.26 ¦ 28")];
        check("Find the area. Round to two decimals.", key, Form::Any, &cases);
    }
    check("Round 3.14159 to the nearest tenth.", "3.1", Form::Any, &[(WrongForm, "3.14159"), (Unsure, "3.14")]);
    check("Give 0.04996 to 3 significant figures.", "0.0500", Form::Any, &[(Right, ".0500"), (Unsure, "0.05")]);
    check("Round 2.996 to two decimal places.", "3.00", Form::Any, &[(Unsure, "3 ¦ 3.0"), (Wrong, "2.50")]);
    check("Runde 2/3 auf zwei Nachkommastellen.", "2/3", Form::Any, &[(Right, "0,67"), (Unsure, "0,66")]);
    check("What is the area?", r"9\pi", Form::Any, &[(Unsure, "28.27 ¦ 28.26 ¦ 28"), (Wrong, "18.85")]);
    check("What is the area?", "28.27", Form::Any, &[(Unsure, "9π ¦ 28.274 ¦ 28.3")]);
}

#[test]
fn what_may_be_a_step_or_lack_its_brackets_is_not_wrong() {
    let steps = [(Right, "80 - 12 = 68"), (Unsure, "80 * 0.15 = 12 ¦ discount = 12 ¦ the discount is 12 ¦ 12, 68")];
    check("What is the price after the discount?", "68", Form::Any, &steps);
    check("", "ln(5)", Form::Any, &[(Unsure, "log(5)")]);
    check("", r"\frac{1}{2x}", Form::Any, &[(Unsure, "1/2x")]);
    check("", r"\frac{x+1}{2}", Form::Any, &[(Unsure, "x+1/2 ¦ x plus one over two"), (Wrong, "(x-1)/2")]);
}

#[test]
fn the_key_with_more_or_less_around_it_is_not_wrong() {
    check("Fill in the gap: 3/4 = ?/12", "9", Form::Any, &[(Unsure, "9/12 ¦ nine twelfths"), (Wrong, "8 ¦ 8/12")]);
    check("Write 3/4 with denominator 20.", "15/20", Form::Any, &[(Unsure, "15"), (Wrong, "12")]);
    check("How many thousand live there?", "6", Form::Any, &[(Unsure, "6000"), (Wrong, "600")]);
    check("When did the wall fall?", "1989", Form::Any, &[(Unsure, "89"), (Wrong, "61")]);
    check("What is the probability of heads?", "1/2", Form::Any, &[(Unsure, "50/50")]);
    check("Write three hundred and five in digits.", "305", Form::Any, &[(Unsure, "three hundred five")]);
}
