//! The model, the tools and the instructions that a chat's requests are made with.

use super::briefing::Briefing;
use crate::base::blocking;
use crate::chat::{Blobs, Chat, Entry, Id, Options, branch};
use crate::context::budget::Budget;
use crate::context::builder::{Builder, Inputs};
use crate::context::recovery::Approach;
use crate::engine::providers::Connection;
use crate::engine::{Context, Error};
use crate::host::scope::Scope;
use crate::settings::Parameters;
use crate::tool::{self, Kind, Need, Toolbox};

pub(super) struct Outfit {
    pub partner: Connection,
    pub toolbox: Toolbox,
    pub approach: Approach,
    /// The answer that the next one goes on with.
    pub sequel_to: Option<Id<Entry>>,
    /// As the system message tells of it.
    scope: Scope,
    briefing: Briefing,
    parameters: Parameters,
}

impl Outfit {
    /// `loading` is called if a local model has to be loaded first.
    pub(super) async fn gather(
        context: &Context,
        options: &Options,
        branch: &[Entry],
        loading: impl Fn() + Send + Sync,
    ) -> Result<Self, Error> {
        let Context { home, settings, providers, servers, .. } = context;
        let project = context.project(options).await?;
        let has_knowledge = !project.folders.is_empty();
        let model = match options.model.clone().or_else(|| project.model(settings)) {
            Some(model) => model,
            // The default may be at another provider.
            None if project.provider.is_some() => return Err(Error::NoModel),
            None => providers.default_model(settings).await?,
        };
        let provider =
            settings.providers.get(&model.provider).ok_or_else(|| Error::UnknownProvider(model.provider.clone()))?;
        let partner = providers.connect(model, provider, loading).await?;
        let can = partner.capabilities;
        let remote = if can.tools { servers.tools().await } else { Vec::new() };
        let (briefing, scope) = {
            let (home, settings, options) = (home.clone(), settings.clone(), options.clone());
            blocking(move || {
                (
                    Briefing::gather(&home, &settings, project, &options, can.context_window),
                    tool::scope(&home, &settings, &options),
                )
            })
            .await
        };

        let has_documents = branch::documents(branch).next().is_some()
            || branch::carried(branch).is_some_and(|it| !it.documents.is_empty());
        let needs = [
            (Need::Folder, !scope.folders.is_empty()),
            (Need::Vision, can.vision),
            (Need::Document, has_documents),
            (Need::Table, has_documents || !scope.folders.is_empty()),
            (Need::Knowledge, has_knowledge),
            (Need::Plan, options.run.is_none()),
            (Need::Learning, options.learning.is_some()),
            (Need::Skill, briefing.has_skills),
            (Need::Web, settings.web.is_on_for(options)),
            (Need::WebSearch, settings.web.is_on_for(options) && settings.web.search.is_some()),
        ];
        let met = needs.into_iter().filter(|(_, is_met)| *is_met).map(|(need, _)| need).collect();
        let disabled = [settings.disabled_tools(&partner.model), &options.disabled_tools].concat();
        let toolbox = Toolbox { met, disabled, remote };

        let is_first_message = branch::carried(branch).is_none()
            && branch::messages(branch).count() == 1
            && branch::answers(branch).next().is_none();
        let mut approach = Approach::new(if can.thinking { options.thinking } else { None }, is_first_message);
        approach.tools = can.tools && !toolbox.is_empty();
        approach.effort = can.efforts().find(|effort| Some(*effort) == options.effort);
        approach.ask_for_usage = !partner.refuses_usage;
        Ok(Self {
            partner,
            toolbox,
            approach,
            sequel_to: None,
            scope,
            briefing,
            parameters: settings.parameters.clone(),
        })
    }

    pub(super) fn builder<'a>(&'a self, chat: Id<Chat>, branch: &'a [Entry], blobs: &'a Blobs) -> Builder<'a> {
        let Self { partner, toolbox, approach, parameters, .. } = self;
        let mut tools = if approach.tools { toolbox.offered() } else { Vec::new() };
        tools.truncate(approach.most_tools.unwrap_or(usize::MAX));
        let inputs = Inputs {
            chat,
            model: &partner.model,
            kind: partner.kind,
            capabilities: partner.capabilities,
            parameters,
            briefing: self.briefing.instructions(|kind| self.has_tool(kind)),
            scope: if approach.tools && toolbox.has_any_for(Need::Folder) { Some(&self.scope) } else { None },
            blobs,
            tools,
            thinking: approach.thinking(parameters.max_output_tokens),
            ask_for_usage: approach.ask_for_usage,
            output_cap: approach.output_cap,
            is_simplified: approach.is_simplified,
            sequel_to: self.sequel_to,
        };
        Builder::new(branch, inputs)
    }

    pub(super) fn has_tool(&self, kind: Kind) -> bool {
        self.approach.tools && self.toolbox.has(kind)
    }
}

/// Loads the chat's model if Waggle runs it, and has it read what every chat begins with.
pub(in crate::engine) async fn warm_up(context: &Context, options: &Options) -> Result<(), Error> {
    let outfit = Outfit::gather(context, options, &[], || ()).await?;
    let request = outfit.builder(Id::default(), &[], &Blobs::EMPTY).request();
    if !Budget::of(&request, &[], &outfit.partner.model).is_crowded_by_tools() {
        outfit.partner.read_prefix(&request, |_| ()).await;
    }
    Ok(())
}
