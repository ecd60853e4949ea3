//! What a model can call. A tool is one module with a [`Tool`] in it, and one line in [`ALL`].

mod add_cards;
mod ask_user;
mod capture_screenshot;
mod context;
mod correct_key;
mod create_chart;
mod document_read;
mod give_exercise;
mod grade_answer;
mod history_overview;
mod history_read;
mod history_search;
mod knowledge_search;
mod list_screens;
mod local_delete_file;
mod local_edit_file;
mod local_list_files;
mod local_read_file;
mod local_search_files;
mod local_write_file;
mod looks;
mod math_resolve;
mod output;
mod plan_add;
mod plan_update;
pub mod prompt;
mod remote;
mod run_script;
mod searching;
mod skill_read;
mod table_query;
mod tables;
mod task_add;
mod task_update;
mod tool_result_read;
mod unquote;
mod web_fetch;
mod web_search;

pub(crate) use ask_user::answered;
pub(crate) use context::{Context, Memory, Turn, scope};
pub use looks::{Deed, Icon, Kind};
pub(crate) use output::Output;
pub(crate) use run_script::add_aftermath;
pub(crate) use skill_read::instructions as skill_instructions;

use schemars::JsonSchema;
use schemars::generate::SchemaSettings;
use serde::de::DeserializeOwned;

use self::unquote::{unquoted, without_nulls};
use crate::base::json;
use crate::chat::entry::ToolCall;
use crate::chat::{Entry, branch};
use crate::feature::mcp;
use crate::model::provider::request;

/// Those that only some chats have come last, so that a server can keep what it has read of the others.
const ALL: &[Registered] = &[
    Registered::of::<local_read_file::ReadFile>(),
    Registered::of::<local_edit_file::EditFile>(),
    Registered::of::<local_write_file::WriteFile>(),
    Registered::of::<local_delete_file::DeleteFile>(),
    Registered::of::<local_list_files::ListFiles>(),
    Registered::of::<local_search_files::SearchFiles>(),
    Registered::of::<run_script::RunScript>(),
    Registered::of::<math_resolve::MathResolve>(),
    Registered::of::<create_chart::CreateChart>(),
    Registered::of::<table_query::TableQuery>(),
    Registered::of::<list_screens::ListScreens>(),
    Registered::of::<capture_screenshot::CaptureScreenshot>(),
    Registered::of::<ask_user::AskUser>(),
    Registered::of::<task_add::TaskAdd>(),
    Registered::of::<task_update::TaskUpdate>(),
    Registered::of::<plan_add::PlanAdd>(),
    Registered::of::<plan_update::PlanUpdate>(),
    Registered::of::<skill_read::SkillRead>(),
    Registered::of::<history_overview::HistoryOverview>(),
    Registered::of::<history_search::HistorySearch>(),
    Registered::of::<history_read::HistoryRead>(),
    Registered::of::<tool_result_read::ToolResultRead>(),
    Registered::of::<document_read::DocumentRead>(),
    Registered::of::<knowledge_search::KnowledgeSearch>(),
    Registered::of::<web_search::WebSearch>(),
    Registered::of::<web_fetch::WebFetch>(),
    Registered::of::<give_exercise::GiveExercise>(),
    Registered::of::<grade_answer::GradeAnswer>(),
    Registered::of::<correct_key::CorrectKey>(),
    Registered::of::<add_cards::AddCards>(),
];

/// Implemented by a tool's arguments, whose doc comments describe them to the model.
trait Tool: DeserializeOwned + JsonSchema {
    const NAME: &str;
    const DESCRIPTION: &str;
    const NEEDS: Need = Need::Nothing;
    const KIND: Kind = Kind::Plain;
    const ICON: Icon = Icon::Tool;
    const DEED: Deed = Deed::Other;
    /// The arguments that say what a call is about. The first that is given counts.
    const SUBJECT: &[&str] = &[];

    /// An error goes to the model too, so it says what to do differently. May block.
    fn run(self, context: &Context) -> Result<Output, String>;
}

/// Without it a tool is not offered.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Need {
    Nothing,
    Folder,
    Vision,
    Document,
    /// A shared folder or a document.
    Table,
    /// A project with folders.
    Knowledge,
    /// Any chat but a workflow's step.
    Plan,
    Learning,
    Skill,
    Web,
    /// The web, and a search service.
    WebSearch,
}

/// The tools that one model has in one chat.
#[derive(Debug, Clone, Default)]
pub(crate) struct Toolbox {
    pub met: Vec<Need>,
    /// By the user.
    pub disabled: Vec<String>,
    /// Of MCP servers.
    pub remote: Vec<mcp::Tool>,
}

struct Registered {
    name: &'static str,
    needs: Need,
    kind: Kind,
    icon: Icon,
    deed: Deed,
    subject: &'static [&'static str],
    offer: fn() -> request::Tool,
    run: fn(&str, &Context) -> Result<Output, String>,
}

impl Registered {
    const fn of<T: Tool>() -> Self {
        Self {
            name: T::NAME,
            needs: T::NEEDS,
            kind: T::KIND,
            icon: T::ICON,
            deed: T::DEED,
            subject: T::SUBJECT,
            offer: || request::Tool {
                name: T::NAME.into(),
                description: T::DESCRIPTION.into(),
                parameters: schema::<T>(),
            },
            run: |arguments, context| {
                serde_json::from_str::<T>(arguments).map_err(|error| format!("Bad arguments: {error}"))?.run(context)
            },
        }
    }
}

/// Every tool's name.
pub fn catalog() -> impl Iterator<Item = &'static str> {
    ALL.iter().map(|tool| tool.name)
}

/// Whether a workflow's step can ever be offered it.
pub fn is_for_steps(name: &str) -> bool {
    !find(name).is_some_and(|tool| matches!(tool.needs, Need::Plan | Need::Learning | Need::Knowledge))
}

/// That of an MCP server, or of an imported chat, is plain.
pub fn kind(name: &str) -> Kind {
    find(name).map_or(Kind::Plain, |tool| tool.kind)
}

pub fn icon(name: &str) -> Icon {
    find(name).map_or(Icon::Tool, |tool| tool.icon)
}

pub fn deed(name: &str) -> Deed {
    find(name).map_or(Deed::Other, |tool| tool.deed)
}

/// Those that the branch still waits for the user to answer, as after a restart.
pub fn open_questions(branch: &[Entry]) -> Option<Vec<prompt::Question>> {
    let call = branch::open_call(branch).filter(|call| kind(&call.name) == Kind::Question)?;
    ask_user::questions(&prepared(&json::mended(&call.arguments), find(&call.name)?))
}

pub fn subject(call: &ToolCall) -> Option<String> {
    let (tool, arguments) = (find(&call.name)?, call.object());
    let given = tool.subject.iter().filter_map(|name| arguments.get(*name));
    given.filter_map(|value| value.as_str().or(value[0].as_str())).next().map(String::from)
}

fn prepared(arguments: &str, tool: &Registered) -> String {
    without_nulls(unquoted(arguments, &(tool.offer)().parameters))
}

fn find(name: &str) -> Option<&'static Registered> {
    ALL.iter().find(|tool| tool.name == name)
}

impl Toolbox {
    /// Always in the same order.
    pub(crate) fn offered(&self) -> Vec<request::Tool> {
        let remote = self.remote().map(|tool| request::Tool {
            name: tool.name.clone(),
            description: tool.description.clone(),
            parameters: tool.schema.clone(),
        });
        self.tools().map(|tool| (tool.offer)()).chain(remote).collect()
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.names().next().is_none()
    }

    pub(crate) fn has(&self, kind: Kind) -> bool {
        self.tools().any(|tool| tool.kind == kind)
    }

    pub(crate) fn has_any_for(&self, need: Need) -> bool {
        self.tools().any(|tool| tool.needs == need)
    }

    /// Does the work of one call. Blocks.
    pub(crate) fn run(&self, call: &ToolCall, context: &Context) -> Output {
        let arguments = json::mended(&call.arguments);
        let done = if let Some(tool) = self.tools().find(|tool| tool.name == call.name) {
            (tool.run)(&prepared(&arguments, tool), context)
        } else if let Some(tool) = self.remote().find(|tool| tool.name == call.name) {
            remote::run(tool, &unquoted(&arguments, &tool.schema), context)
        } else {
            Err(format!(
                "There is no tool named {}. The tools are: {}.",
                call.name,
                self.names().collect::<Vec<_>>().join(", ")
            ))
        };
        done.unwrap_or_else(Output::failure)
    }

    fn names(&self) -> impl Iterator<Item = &str> {
        self.remote().map(|tool| tool.name.as_str()).chain(self.tools().map(|tool| -> &str { tool.name }))
    }

    fn remote(&self) -> impl Iterator<Item = &mcp::Tool> {
        self.remote.iter().filter(|tool| !self.disabled.contains(&tool.name))
    }

    fn tools(&self) -> impl Iterator<Item = &'static Registered> {
        let is_met = |need| need == Need::Nothing || self.met.contains(&need);
        ALL.iter().filter(move |tool| is_met(tool.needs) && !self.disabled.iter().any(|name| name == tool.name))
    }
}

/// The plainest form of a schema, since local servers drop references and stumble over `["string", "null"]`.
fn schema<T: JsonSchema>() -> serde_json::Value {
    let settings = SchemaSettings::draft07()
        .with(|settings| (settings.inline_subschemas, settings.meta_schema) = (true, None))
        .with_transform(schemars::transform::RecursiveTransform(|schema: &mut schemars::Schema| {
            for noise in ["title", "format", "default", "minimum"] {
                schema.remove(noise);
            }
            if let Some(serde_json::Value::Array(types)) = schema.get("type")
                && let [only, null] = types.as_slice()
                && null == "null"
            {
                schema.insert("type".into(), only.clone());
            }
            if let Some(serde_json::Value::Array(values)) = schema.get_mut("enum") {
                values.retain(|value| !value.is_null());
            }
        }));
    let mut schema = settings.into_generator().into_root_schema_for::<T>();
    schema.remove("description");
    schema.ensure_object().entry("properties").or_insert_with(|| serde_json::json!({}));
    schema.to_value()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn full() -> Toolbox {
        Toolbox { met: ALL.iter().map(|tool| tool.needs).collect(), ..Toolbox::default() }
    }

    #[test]
    fn schemas_are_plain_objects() {
        for tool in full().offered() {
            let schema = tool.parameters.to_string();
            assert_eq!(tool.parameters["type"], "object");
            assert!(
                !schema.contains("$ref") && !schema.contains("$schema") && !schema.contains("\"null\""),
                "{schema}"
            );
        }
    }

    #[test]
    fn each_subject_is_an_argument_of_its_tool() {
        for tool in ALL {
            let properties = &(tool.offer)().parameters["properties"];
            assert!(tool.subject.iter().all(|name| properties.get(name).is_some()), "{}", tool.name);
        }
    }

    #[test]
    fn the_schemas_of_a_chat_without_learning_and_the_web_stay_under_three_thousand_tokens() {
        let mut toolbox = full();
        toolbox.met.retain(|need| !matches!(need, Need::Learning | Need::Knowledge | Need::Web | Need::WebSearch));
        let bytes: usize = toolbox
            .offered()
            .iter()
            .map(|tool| tool.name.len() + tool.description.len() + tool.parameters.to_string().len())
            .sum();
        assert!(bytes / 3 < 3000, "{bytes} bytes");
    }

    #[test]
    fn a_tool_is_offered_only_if_its_need_is_met_and_it_is_not_switched_off() {
        assert!(!Toolbox::default().has(Kind::Command) && !Toolbox::default().is_empty());
        assert!(
            full().has(Kind::Command) && !Toolbox { disabled: vec!["run_script".into()], ..full() }.has(Kind::Command)
        );
    }
}
