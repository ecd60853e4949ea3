use jiff::civil::Weekday;

use super::*;
use crate::base::clock::days_between;
use crate::chat::learning::Week;

fn goal(target: i64) -> Goal {
    Goal {
        target: Some(day(target)),
        week: Week::default().toggled(Weekday::Saturday).toggled(Weekday::Sunday),
        ..Goal::default()
    }
}

fn dates(sittings: &[Sitting<'_>], goal: Goal, today: i64) -> Vec<(Work, i64)> {
    let course = course_of(&deck(sittings), goal, plan(), today);
    course.schedule.iter().map(|planned| (planned.work, days_between(day(0), planned.day))).collect()
}

#[test]
fn dates_stay_while_they_are_kept_and_move_after_missed_days() {
    use Work::{Begin, Check};
    assert_eq!(dates(&[], goal(10), 0), [(Begin, 0), (Begin, 2), (Begin, 4), (Begin, 8)]);
    let begun: &[Sitting<'_>] = &[(0, "a", &["4"])];
    for today in [0, 1] {
        assert_eq!(dates(begun, goal(10), today), [(Check, 1), (Begin, 2), (Begin, 4), (Begin, 8)]);
    }
    assert_eq!(dates(begun, goal(10), 5), [(Check, 7), (Begin, 7), (Begin, 8), (Begin, 9)]);
    assert_eq!(dates(begun, goal(18), 5), [(Check, 7), (Begin, 7), (Begin, 10), (Begin, 15)]);
    assert_eq!(dates(begun, goal(1), 1), [(Check, 1), (Begin, 1), (Begin, 1), (Begin, 1)]);
    assert_eq!(dates(begun, goal(1), 3), [(Check, 3), (Begin, 3), (Begin, 4), (Begin, 7)]);
}

#[test]
fn what_placement_has_shown_needs_only_a_check() {
    let known = dates(&[(0, ">a", &["4"])], Goal::default(), 0);
    assert_eq!(known, [(Work::Begin, 0), (Work::Check, 1), (Work::Begin, 1), (Work::Begin, 2)]);
    let unknown = course(&deck(&[(0, ">a", &["5"])]), 9);
    assert_eq!((unknown.reason(&plan().topics()[0]), unknown.due_count()), (Reason::NotBegun, 0));
}

#[test]
fn the_outlook_waits_for_three_days_and_follows_the_pace() {
    let sittings: &[Sitting<'_>] = &[(0, "a", &["4"]), (1, "b", &["4"]), (2, "2c", &["4"])];
    let outlook = |count: usize, today| course_of(&deck(&sittings[..count]), goal(9), plan(), today).outlook();
    assert_eq!([outlook(1, 0), outlook(2, 1)], [Outlook::Unknown; 2]);
    assert_eq!([outlook(3, 2), outlook(3, 5)], [Outlook::InReach(day(7)), Outlook::Behind(day(15))]);
}

#[test]
fn what_was_last_practised_is_not_the_first_open_entry() {
    let course = course(&deck(&[(0, "a", &["4"]), (1, "2b", &["4"])]), 9);
    assert_eq!(course.last_practised().unwrap().task.title, "Intercept");
}
