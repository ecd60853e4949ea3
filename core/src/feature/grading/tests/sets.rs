use super::*;

#[test]
fn inequalities_and_intervals_are_the_same_sets() {
    let below = [
        (
            Right,
            r"-3 > x ¦ (-inf, -3) ¦ ]-∞; -3[ ¦ x \in (-\infty, -3) ¦ x is less than minus three ¦ L = {x | x < -3}",
        ),
        (WrongForm, "2x < -6"),
        (Wrong, "x > -3 ¦ x <= -3 ¦ x < 3 ¦ (-inf, -3]"),
        (Unsure, "-3 ¦ x = -3 ¦ y < -3 ¦ x <= -4"),
    ];
    check("Solve $-2x + 4 > 10$.", "x < -3", Form::Any, &below);
    let between = [(Right, "x > -1 and x <= 3 ¦ (-1, 3] ¦ 3 ≥ x > -1"), (Wrong, "-1 <= x <= 3 ¦ x > -1 or x <= 3")];
    check("Solve $-1 < 2x+1 \\le 7$.", "-1 < x <= 3", Form::Any, &between);
    let outside =
        [(Right, r"x > 2 oder x < -2 ¦ (-∞, -2) \cup (2, ∞)"), (Wrong, "-2 < x < 2"), (Unsure, "x < -2 and x > 2")];
    check("Solve $x^2 > 4$.", "x < -2 or x > 2", Form::Any, &outside);
    check("", "x ≠ 2", Form::Any, &[(Right, "x != 2 ¦ x < 2 or x > 2"), (Wrong, "x ≠ -2")]);
    check("How many can he buy?", "x ≤ 5", Form::Any, &[(Unsure, "0 ≤ x ≤ 5 ¦ x < 6")]);
}

#[test]
fn an_interval_that_is_asked_for_has_to_be_one() {
    let cases = [(Right, "[2,5) ¦ [2; 5["), (WrongForm, "2 <= x < 5"), (Wrong, "(2,5) ¦ [2, 5]"), (Unsure, "[5, 2)")];
    check(r"Write $2 \le x < 5$ in interval notation.", "[2, 5)", Form::Any, &cases);
}

#[test]
fn no_solution_is_a_set_too() {
    let cases = [
        (Right, "no solution ¦ There are no solutions. ¦ ∅ ¦ L = {} ¦ keine Lösung"),
        (Wrong, "all real numbers"),
        (Unsure, "2i"),
    ];
    check("Solve $x^2+4=0$ over the reals.", "no real solutions", Form::Any, &cases);
}

#[test]
fn a_list_keeps_its_order_unless_it_is_of_solutions() {
    check("Sort them, the smallest first.", "1/2, 2/3, 3/4", Form::Any, &[(Unsure, "3/4, 2/3, 1/2")]);
    check("List the prime factors of 12.", "2, 2, 3", Form::Any, &[(Unsure, "2, 3")]);
    check("Solve $x^2 = 4$.", "-2, 2", Form::Any, &[(Right, "2, -2"), (Wrong, "2")]);
}

#[test]
fn a_colon_is_a_ratio_only_where_one_is_asked_for() {
    let cases = [(Right, "2 to 3 ¦ 2 : 3 ¦ zwei zu drei"), (WrongForm, "4:6 ¦ 12:18"), (Wrong, "3:2"), (Unsure, "2/3")];
    check("Simplify the ratio 12:18.", "2:3", Form::Reduced, &cases);
    check("Share £40 in the ratio 3:5.", "15:25", Form::Any, &[(Unsure, "6:10"), (Wrong, "25:15")]);
    check("What is the ratio of 4 cats to 6 dogs?", "2:3", Form::Any, &[(Right, "4:6")]);
    check("When does the train arrive?", "3:30", Form::Any, &[(Unsure, "1:10 ¦ 15:30 ¦ 0.1")]);
    check("How long does it take?", "1.5 hours", Form::Any, &[(Unsure, "1:30")]);
}
