use super::*;

/// Each step is a name, what it comes after, and a prompt.
fn workflow(steps: &[(&str, &[&str], &str)]) -> Workflow {
    let step = |(name, after, prompt): &(&str, &[&str], &str)| Step {
        name: (*name).into(),
        after: after.iter().map(|name| (*name).into()).collect(),
        prompt: (*prompt).into(),
        ..Step::default()
    };
    Workflow { steps: steps.iter().map(step).collect(), ..Workflow::default() }
}

fn diamond() -> Workflow {
    workflow(&[("end", &["b"], "Join {{ a }} and {{other}}"), ("a", &[], "Do {{input}}"), ("b", &[], "Two\nlines")])
}

#[test]
fn flaws_are_named() {
    assert_eq!(diamond().layers(), Ok(vec![vec![1, 2], vec![0]]));
    assert_eq!(
        workflow(&[("a", &["b"], "x"), ("b", &[], "{{a}}")]).check(),
        Err(Flaw::Cycle(vec!["a".into(), "b".into()]))
    );
    assert_eq!(workflow(&[("a", &[], "{{a}}")]).check(), Err(Flaw::Cycle(vec!["a".into()])));
    assert_eq!(workflow(&[("a", &[], "x"), ("a", &[], "y")]).check(), Err(Flaw::Name("a".into())));
    assert_eq!(workflow(&[("a", &["z"], "x")]).check(), Err(Flaw::Unknown { step: "a".into(), unknown: "z".into() }));
}

#[test]
fn prompts_get_input_and_outputs_as_plain_text() {
    let mut run = Run::new("w".into(), diamond(), "{{b}}".into());
    assert_eq!(
        (run.ready(), run.prompt(1), run.prompt(2)),
        (vec![1, 2], "Do {{b}}".into(), "Two\nlines\n\ninput:\n{{b}}".into())
    );
    (run.steps[1].state, run.steps[2].state) = (State::Done("{{input}}".into()), State::Done("B".into()));
    assert_eq!((run.ready(), run.prompt(0)), (vec![0], "Join {{input}} and {{other}}\n\nb:\nB".into()));
}

#[test]
fn renaming_and_removing_keep_the_graph_whole() {
    let mut edited = diamond();
    edited.rename(1, "first");
    edited.remove(2);
    assert_eq!(edited, workflow(&[("end", &[], "Join {{first}} and {{other}}"), ("first", &[], "Do {{input}}")]));
}

#[test]
fn a_rerun_takes_the_edits_of_steps_that_were_renamed() {
    let mut run = Run::new("w".into(), diamond(), String::new());
    (run.steps[1].state, run.steps[2].state) = (State::Done("A".into()), State::Done("B".into()));
    let mut edited = diamond();
    edited.rename(0, "last");
    edited.rename(1, "first");
    edited.steps[0].prompt = "Mended {{first}} {{b}}".into();
    assert_eq!(run.again(Some(&edited)).prompt(0), "Mended A B");
}
