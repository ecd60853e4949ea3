use super::*;

#[test]
fn against_a_key_that_is_no_maths_only_the_key_itself_is_judged() {
    for key in ["Paris", "2 +", "1/0", "3:45 pm", "7 remainder 2", "3 + 4i or so", r"0.\overline{3}", "π(R^2 - r^2)"] {
        check("", key, Form::Any, &[(Unsure, "4 ¦ 0 ¦ x + 1 ¦ 3:45")]);
    }
}

#[test]
fn a_key_that_is_not_in_its_own_form_sends_nobody_back() {
    check("", "3+4", Form::Number, &[(Right, "7"), (Unsure, "5+2"), (Wrong, "8")]);
}

#[test]
fn a_key_that_is_one_of_many_makes_nothing_wrong() {
    check("Give an example of a prime above 10.", "11", Form::Any, &[(Unsure, "13 ¦ 12")]);
    check("Nenne eine Zahl zwischen 1 und 2.", "1,5", Form::Any, &[(Unsure, "1,2")]);
    check("Estimate 49 times 21.", "1000", Form::Any, &[(Unsure, "1050")]);
    check(r"Find $\int 2 \sin x \cos x \,dx$.", "(sin x)^2 + C", Form::Any, &[(Unsure, "-(cos x)^2 + C")]);
}

#[test]
fn a_key_whose_marks_can_mean_two_things_is_not_guessed_at() {
    check("Wie viel sind 2375 g in kg?", "2.375", Form::Any, &[(Unsure, "2375 ¦ 2,375"), (Wrong, "17")]);
    check("What are the roots of the polynomial?", "2,3", Form::Any, &[(Unsure, "2.3 ¦ 3 and 2")]);
}
