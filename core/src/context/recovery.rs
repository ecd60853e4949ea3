//! What to do when a request brings no answer: a pure table from what went wrong and what was tried to the next step.

use std::time::Duration;

use crate::chat::Switch;
use crate::chat::entry::{Notice, Rung};
use crate::chat::provider::Effort;
use crate::model::provider::Cause;
use crate::model::provider::request::{Request, Thinking, Turn};

pub const RETRIES: u8 = 3;
/// Nobody watches a longer countdown. The error names the time instead.
const LONGEST_WAIT: Duration = Duration::from_secs(5 * 60);
const SMALLEST_THINKING_BUDGET: u32 = 64;
const LARGEST_THINKING_BUDGET: u32 = 1024;

#[derive(Debug, Clone, PartialEq)]
pub(crate) enum Trouble<'a> {
    /// Before anything was shown.
    Failed(&'a Cause),
    /// After part of the answer was shown. Only the user may have it begun again.
    BrokeOff,
    /// The output limit was reached with no answer begun.
    OnlyThought,
    Empty,
}

/// How the next request of a turn is made, as a result of all that was tried.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Approach {
    pub tools: bool,
    pub most_tools: Option<usize>,
    pub output_cap: Option<u32>,
    pub ask_for_usage: bool,
    /// Earlier pictures, files and reasoning are left out.
    pub is_simplified: bool,
    pub sent: Sent,
    has_dropped_media: bool,
    has_retried_call: bool,
    pub effort: Option<Effort>,
    thinking: Option<Switch>,
    thinking_refused: bool,
    rung: Option<Rung>,
    reasoning_dropped: bool,
    is_first_message: bool,
    has_compressed: bool,
    waits: u8,
}

/// What the last request held that a provider may refuse, and would then refuse in every later one too.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(crate) struct Sent {
    tools: usize,
    has_calls: bool,
    has_reasoning: bool,
    has_earlier_media: bool,
}

#[derive(Debug, Clone, PartialEq)]
pub(crate) enum Step {
    Wait(Wait),
    Resend(Option<Notice>),
    /// And then resend.
    Compress,
    GiveUp(Option<Notice>),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Wait {
    pub reason: Reason,
    pub duration: Duration,
    /// From 1 to [`RETRIES`].
    pub attempt: u8,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Reason {
    RateLimit,
    Overloaded,
    Connection,
}

impl Sent {
    pub(crate) fn of(request: &Request, has_earlier_media: bool) -> Self {
        let replies = || {
            request.turns.iter().filter_map(|turn| if let Turn::Assistant(reply) = turn { Some(reply) } else { None })
        };
        Self {
            tools: request.tools.len(),
            has_calls: replies().any(|reply| !reply.calls.is_empty()),
            has_reasoning: replies().any(|reply| reply.opaque.is_some()),
            has_earlier_media,
        }
    }
}

impl Approach {
    pub(crate) fn new(thinking: Option<Switch>, is_first_message: bool) -> Self {
        Self {
            tools: true,
            most_tools: None,
            output_cap: None,
            ask_for_usage: true,
            is_simplified: false,
            sent: Sent::default(),
            has_dropped_media: false,
            has_retried_call: false,
            effort: None,
            thinking,
            thinking_refused: false,
            rung: None,
            reasoning_dropped: false,
            is_first_message,
            has_compressed: false,
            waits: 0,
        }
    }

    /// For a request that asks for a report, which has no tools and cannot be compressed.
    pub(crate) fn for_report(request: &Request) -> Self {
        let thinking = (request.thinking == Thinking::Off).then_some(Switch::Off);
        Self { tools: false, ask_for_usage: request.ask_for_usage, has_compressed: true, ..Self::new(thinking, false) }
    }

    pub(crate) fn thinking(&self, max_output_tokens: Option<u32>) -> Thinking {
        let quarter = max_output_tokens.map_or(u32::MAX, |tokens| tokens / 4);
        match (self.rung, self.thinking) {
            _ if self.thinking_refused => Thinking::Default,
            (Some(Rung::LimitedThinking), _) => {
                Thinking::Limited(quarter.clamp(SMALLEST_THINKING_BUDGET, LARGEST_THINKING_BUDGET))
            }
            (Some(Rung::NoThinking | Rung::Hint), _) | (None, Some(Switch::Off)) => Thinking::Off,
            (None, _) if let Some(effort) = self.effort => Thinking::Level(effort),
            (None, Some(Switch::On)) => Thinking::On,
            (None, None) => Thinking::Default,
        }
    }

    /// A request got through, so the next one has its own retries.
    pub(crate) fn succeeded(&mut self) {
        (self.waits, self.is_first_message, self.has_compressed) = (0, false, false);
        self.has_retried_call = false;
    }

    /// Every step but giving up uses something up, so a turn always ends.
    pub(crate) fn next(&mut self, trouble: Trouble<'_>) -> Step {
        use Trouble::{BrokeOff, Empty, Failed, OnlyThought};

        match trouble {
            Failed(Cause::RateLimit { wait }) => self.wait(Reason::RateLimit, *wait, 5),
            Failed(Cause::Overloaded { wait }) => self.wait(Reason::Overloaded, *wait, 2),
            Failed(Cause::Cut | Cause::Stalled) if self.waits == 0 => self.wait(Reason::Connection, None, 1),
            Failed(Cause::ContextOverflow { .. }) if self.tools && self.is_first_message => {
                self.drop_tools(Notice::ToolsDisabled)
            }
            Failed(Cause::TooLarge) if self.sent.has_earlier_media && !self.has_dropped_media => {
                self.has_dropped_media = true;
                Step::Resend(Some(Notice::MediaDropped))
            }
            Failed(Cause::ContextOverflow { .. } | Cause::TooLarge)
                if !self.is_first_message && !self.has_compressed =>
            {
                self.has_compressed = true;
                Step::Compress
            }
            Failed(Cause::TooManyTools { most })
                if self.most_tools.is_none() && (1..self.sent.tools).contains(most) =>
            {
                self.most_tools = Some(*most);
                Step::Resend(Some(Notice::FewerTools { count: *most }))
            }
            Failed(Cause::BadCall) if !self.has_retried_call => {
                self.has_retried_call = true;
                Step::Resend(None)
            }
            Failed(Cause::ToolsUnsupported | Cause::TooManyTools { .. } | Cause::BadCall) | Empty if self.tools => {
                self.drop_tools(Notice::ToolFallback)
            }
            Failed(Cause::OutputUnaffordable { tokens }) if self.output_cap.is_none_or(|cap| cap > *tokens) => {
                let tokens = tokens - tokens / 10;
                self.output_cap = Some(tokens);
                Step::Resend(Some(Notice::OutputCapped { tokens }))
            }
            Failed(Cause::UsageUnsupported) if self.ask_for_usage => {
                self.ask_for_usage = false;
                Step::Resend(None)
            }
            Failed(Cause::StaleReasoning) if !self.reasoning_dropped => {
                self.reasoning_dropped = true;
                Step::Resend(Some(Notice::ReasoningDropped))
            }
            Failed(Cause::ThinkingUnsupported)
                if matches!(self.rung, Some(Rung::LimitedThinking | Rung::NoThinking)) =>
            {
                self.climb()
            }
            Failed(Cause::ThinkingUnsupported) if self.thinking(None) != Thinking::Default => {
                self.thinking_refused = true;
                Step::Resend(None)
            }
            // Whatever in the history is at fault, the chat has to be able to go on without it.
            Failed(Cause::Rejected | Cause::MediaUnsupported | Cause::StaleReasoning)
                if !self.is_simplified && (self.sent.has_earlier_media || self.sent.has_reasoning) =>
            {
                self.is_simplified = true;
                Step::Resend(Some(Notice::Simplified))
            }
            Failed(Cause::Rejected | Cause::StaleReasoning | Cause::ThinkingUnsupported)
                if self.tools && self.sent.has_calls =>
            {
                self.drop_tools(Notice::ToolFallback)
            }
            OnlyThought => self.climb(),
            Failed(_) | BrokeOff | Empty => Step::GiveUp(None),
        }
    }

    fn wait(&mut self, reason: Reason, asked: Option<Duration>, first_seconds: u64) -> Step {
        let duration = asked.unwrap_or(Duration::from_secs(first_seconds << self.waits));
        if self.waits == RETRIES || duration > LONGEST_WAIT {
            return Step::GiveUp(None);
        }
        self.waits += 1;
        Step::Wait(Wait { reason, duration, attempt: self.waits })
    }

    fn drop_tools(&mut self, notice: Notice) -> Step {
        self.tools = false;
        Step::Resend(Some(notice))
    }

    fn climb(&mut self) -> Step {
        let rung = match self.rung {
            Some(Rung::Hint) => return Step::GiveUp(Some(Notice::OutputBudget)),
            _ if self.thinking_refused || self.thinking == Some(Switch::Off) => Rung::Hint,
            None => Rung::LimitedThinking,
            Some(Rung::LimitedThinking) => Rung::NoThinking,
            Some(Rung::NoThinking) => Rung::Hint,
        };
        self.rung = Some(rung);
        Step::Resend(Some(Notice::ReasoningRetry(rung)))
    }
}

#[cfg(test)]
mod tests {
    use super::Trouble::{BrokeOff, Empty, Failed, OnlyThought};
    use super::*;

    /// The steps taken when the same trouble comes again and again.
    fn steps(mut approach: Approach, trouble: &Trouble<'_>) -> Vec<Step> {
        let mut steps = Vec::new();
        while !matches!(steps.last(), Some(Step::GiveUp(_))) {
            steps.push(approach.next(trouble.clone()));
        }
        steps
    }

    fn check(trouble: Trouble<'_>, before_giving_up: &[Step]) {
        assert_eq!(
            steps(Approach::new(None, true), &trouble),
            [before_giving_up, &[Step::GiveUp(None)]].concat(),
            "{trouble:?}"
        );
    }

    fn wait(reason: Reason, seconds: u64, attempt: u8) -> Step {
        Step::Wait(Wait { reason, duration: Duration::from_secs(seconds), attempt })
    }

    #[test]
    fn a_refusal_of_the_history_is_answered_by_leaving_out_more_and_more_of_it() {
        let mut approach = Approach::new(None, false);
        approach.sent = Sent { tools: 200, has_calls: true, has_reasoning: true, has_earlier_media: true };
        let (resend, end) = (|notice| Step::Resend(Some(notice)), Step::GiveUp(None));
        for (cause, expected) in [
            (Cause::Rejected, [resend(Notice::Simplified), resend(Notice::ToolFallback)]),
            (Cause::TooLarge, [resend(Notice::MediaDropped), Step::Compress]),
            (
                Cause::TooManyTools { most: 128 },
                [resend(Notice::FewerTools { count: 128 }), resend(Notice::ToolFallback)],
            ),
            (Cause::BadCall, [Step::Resend(None), resend(Notice::ToolFallback)]),
        ] {
            assert_eq!(steps(approach, &Failed(&cause)), [&expected[..], std::slice::from_ref(&end)].concat());
        }
        check(Failed(&Cause::OutputUnaffordable { tokens: 1000 }), &[resend(Notice::OutputCapped { tokens: 900 })]);
    }

    #[test]
    fn the_table() {
        let limit = |seconds| Cause::RateLimit { wait: Some(Duration::from_secs(seconds)) };
        check(Failed(&limit(30)), &[1, 2, 3].map(|attempt| wait(Reason::RateLimit, 30, attempt)));
        check(Failed(&limit(3600)), &[]);
        check(
            Failed(&Cause::Overloaded { wait: None }),
            &[(2, 1), (4, 2), (8, 3)].map(|(s, n)| wait(Reason::Overloaded, s, n)),
        );
        check(Failed(&Cause::Stalled), &[wait(Reason::Connection, 1, 1)]);
        check(Failed(&Cause::NoCredit), &[]);
        check(Failed(&Cause::Unauthorized), &[]);
        check(Failed(&Cause::ContextOverflow { window: None }), &[Step::Resend(Some(Notice::ToolsDisabled))]);
        check(Failed(&Cause::ToolsUnsupported), &[Step::Resend(Some(Notice::ToolFallback))]);
        check(Failed(&Cause::UsageUnsupported), &[Step::Resend(None)]);
        check(Failed(&Cause::StaleReasoning), &[Step::Resend(Some(Notice::ReasoningDropped))]);
        check(Failed(&Cause::ThinkingUnsupported), &[]);
        check(Empty, &[Step::Resend(Some(Notice::ToolFallback))]);
        check(BrokeOff, &[]);
    }

    #[test]
    fn thinking_is_limited_then_turned_off_then_talked_out_of() {
        let mut approach = Approach::new(Some(Switch::On), true);
        let ladder = [
            (Rung::LimitedThinking, Thinking::Limited(512)),
            (Rung::NoThinking, Thinking::Off),
            (Rung::Hint, Thinking::Off),
        ];
        for (rung, thinking) in ladder {
            assert_eq!(approach.next(OnlyThought), Step::Resend(Some(Notice::ReasoningRetry(rung))));
            assert_eq!(approach.thinking(Some(2048)), thinking);
        }
        assert_eq!(approach.next(OnlyThought), Step::GiveUp(Some(Notice::OutputBudget)));
    }

    #[test]
    fn an_overflow_later_in_a_chat_is_compressed_once() {
        let overflow = Cause::ContextOverflow { window: None };
        assert_eq!(steps(Approach::new(None, false), &Failed(&overflow)), [Step::Compress, Step::GiveUp(None)]);
    }

    #[test]
    fn a_refused_thinking_switch_is_left_out() {
        let mut approach = Approach::new(Some(Switch::Off), false);
        assert_eq!(approach.next(Failed(&Cause::ThinkingUnsupported)), Step::Resend(None));
        assert_eq!(approach.thinking(None), Thinking::Default);
    }
}
