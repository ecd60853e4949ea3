use super::*;
use crate::chat::learning::{Rating, Step};
use crate::feature::learning::list::{self, Sides};

fn listed(text: &str, sides: Sides) -> Deck {
    let ((notes, unread), mut deck) = (list::read(text), Deck::default());
    assert!(unread.is_empty(), "{unread:?}");
    list::join(&mut deck, &list::cards(plan().topics()[0].key, &notes, sides));
    deck
}

fn sides(deck: &Deck) -> Vec<String> {
    deck.cards.iter().map(|card| format!("{} > {}", card.exercise.question, card.exercise.answer())).collect()
}

#[test]
fn a_list_reads_the_same_however_it_is_written() {
    for text in [
        "el perro - dog, hound\nel e-mail - e-mail",
        "\u{feff}#separator:tab\r\nel perro\tdog, hound\r\n\r\nel e-mail\te-mail\r\n",
        "el perro,\"dog, hound\"\nel e-mail,e-mail",
        "el perro;dog, hound\nel e-mail;e-mail",
        "1. el perro = dog, hound\n2. el e-mail = e-mail",
        "| el perro | dog, hound |\n| --- | --- |\n| el e-mail | e-mail |",
        "el perro – dog, hound\rel e-mail - e-mail",
        "#html:true\n#guid column:1\nf8K\tel <b>perro</b>\tdog<br>hound\nq2x\tel e-mail\te-mail&nbsp;[sound:a.mp3]",
        "- el perro: dog, hound\n- el e-mail: e-mail",
    ] {
        assert_eq!(sides(&listed(text, Sides::Front)), ["el perro > dog, hound", "el e-mail > e-mail"], "{text}");
    }
    for (text, expected) in [
        ("9. Mai - Europatag\n3. Oktober - Einheit", "9. Mai > Europatag"),
        ("1,uno,one\n2,dos,two\n3,tres,three", "uno > one"),
        ("Spanish,English,uno,one\nSpanish,English,dos,two\nSpanish,English,tres,three", "uno > one"),
        ("uno,one;dos,two;tres,three", "uno > one"),
        ("uno,\"one\nsingle\"\ndos,two", "uno > one\nsingle"),
        ("El {{…}} ladra\tperro", "El […] ladra > perro"),
        ("$\\frac{{a}}{{b}}$\tfraction", "$\\frac{{a}}{{b}}$ > fraction"),
    ] {
        assert_eq!(sides(&listed(text, Sides::Front))[0], expected);
    }
    assert_eq!(list::read("uno - one\ndos\ntres - three\ncuatro - ").1, [2, 4]);
}

#[test]
fn gaps_and_both_ways_make_several_cards_and_synonyms_share_one() {
    let cloze = listed("The {{c1::nucleus::an organelle}} holds {{DNA}}.", Sides::Both);
    assert_eq!(sides(&cloze), ["The […] holds DNA. > nucleus", "The nucleus holds […]. > DNA"]);
    let both = listed("coche - car\ncarro - car\ncoche - car", Sides::Both);
    assert_eq!(sides(&both), ["coche > car", "carro > car", "car > coche | carro"]);
}

#[test]
fn a_missed_card_returns_in_the_sitting_and_a_day_brings_few_new_ones() {
    let mut deck = listed("uno - one\ndos - two\ntres - three\ncuatro - four", Sides::Front);
    let on = |deck: &Deck, today| course_of(deck, Goal { new_per_day: 3, ..Goal::default() }, plan(), today);
    let mut queue = Queue::new([&on(&deck, 0)]);
    let rate = |rating| Move::Rate { given: String::new(), rating };
    let mut shown = Vec::new();
    for next in [
        rate(Rating::Again),
        rate(Rating::Easy),
        Move::Say("thre".into()),
        Move::Say("Three".into()),
        rate(Rating::Good),
    ] {
        shown.push(queue.current().unwrap().1.exercise.question.clone());
        let (_, played) = queue.play(next, day(0)).unwrap();
        played.add_to(&mut deck);
        if !matches!(played.lesson.step, Step::Nearly(_)) {
            queue.advance();
        }
    }
    assert_eq!(shown, ["uno", "dos", "tres", "tres", "uno"]);
    assert_eq!((queue.current(), queue.recalled, on(&deck, 0).due_count()), (None, 2, 0));
    let due = Vec::from_iter(on(&deck, 0).tracked().iter().map(Tracked::due));
    assert_eq!(due, [Some(day(1)), Some(day(8)), Some(day(1)), None], "Again, Easy, Hard for the typo, and not met");
    assert_eq!(on(&deck, 1).due_count(), 3);
}

#[test]
fn anki_gets_one_line_a_card_and_no_markup_from_the_model() {
    let mut deck = deck(&[(0, "Is $a<b$?\n\n<script>x</script>\t![p](http://x.test/p.png)", &["4"]), (0, "b", &["4"])]);
    deck.cards[1].is_suspended = true;
    let file = anki(&course(&deck, 0));
    let notes: Vec<Vec<&str>> =
        file.lines().filter(|line| !line.starts_with('#')).map(|line| line.split('\t').collect()).collect();
    let [note] = notes.as_slice() else { panic!("{file}") };
    assert!(note[1].contains(r"\(a&lt;b\)") && !note[1].contains("<script") && !note[1].contains("<img"), "{file}");
    assert_eq!(note[3..], ["Linear_functions::Slope"]);
}
