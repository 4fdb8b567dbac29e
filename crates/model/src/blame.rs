//! Follows a value's origin to the line that the user can change.

use crate::{At, Cause, Deployment, Hop, Place, Role, Span, Step, Value};

/// A longer way from cause to failure loses its middle.
const MAX_FLOW_STEPS: usize = 16;

/// The line to change, and the way that the value took.
pub(crate) struct Blame {
    pub place: Place,
    pub flow: Vec<Step>,
    pub end: Option<Span>,
}

impl Deployment {
    pub(crate) fn blame(&self, at: &At) -> Blame {
        let depends_on = at.values.iter().filter(|_| at.blames_depends_on).find_map(|value| self.deferral(value));
        let trails: Vec<Vec<Hop>> = match &depends_on {
            Some((_, unknown)) => vec![unknown.origin.trail()],
            None => at.values.iter().map(|value| value.leading_origin().trail()).collect(),
        };
        let carriers = trails.iter().filter_map(|trail| Some((self.carrier(trail)?, trail)));
        // In the user's own code, the failing line says more than a default or a local that leads to it.
        let is_better_than_end = |hop: &Hop| {
            matches!(hop.waypoint.role, Role::Argument | Role::Key | Role::Assignment)
                || !at.end.is_some_and(|end| self.is_editable(end))
        };
        let carrier = carriers.filter(|(hop, _)| is_better_than_end(hop)).min_by_key(|(hop, _)| hop.depth);
        let trail = carrier.map(|(_, trail)| trail).or(trails.first()).map_or(&[][..], Vec::as_slice);

        let depends_on = depends_on.map(|(span, _)| span);
        let span = depends_on
            .or(carrier.map(|(hop, _)| hop.waypoint.span))
            .or(at.end.filter(|&end| self.is_editable(end)))
            .or(at.caller)
            .or_else(|| self.lineage(at.module).filter_map(|module| module.call).find(|&call| self.is_editable(call)));
        let place = match span.or(at.end.filter(|_| self.plan.is_none())) {
            Some(span) => Place::Source(span),
            None => Place::Plan(at.plan_offset),
        };
        let first_step = depends_on.map(|span| Step { span, text: "depends_on".into() });
        // The argument inside the resource says more than the resource's header.
        let is_resource =
            at.address.as_ref().and_then(|address| self.find(address)).is_some_and(|r| r.header == at.end);
        let argument = trail.iter().find(|hop| hop.depth == 0).filter(|hop| hop.waypoint.role == Role::Argument);
        let end = argument.filter(|_| is_resource).map(|hop| hop.waypoint.span).or(at.end);
        Blame { place, flow: first_step.into_iter().chain(flow(trail, span)).collect(), end }
    }

    /// The user's argument or key that carries a value; none if they had no hand in it.
    pub fn written_at(&self, value: &Value) -> Option<Span> {
        self.carrier(&value.leading_origin().trail()).map(|hop| hop.waypoint.span)
    }

    /// The user's `depends_on` that makes a part of this value unknown, and that part.
    fn deferral(&self, value: &Value) -> Option<(Span, Value)> {
        let unknown = value.find_unknown()?;
        match unknown.cause()? {
            Cause::Deferred { depends_on: Some(span), .. } if self.is_editable(*span) => Some((*span, unknown.clone())),
            _ => None,
        }
    }

    /// The innermost argument or key of the user's that carries the value. Past a reference the value is another
    /// resource's business.
    fn carrier<'a>(&self, trail: &'a [Hop]) -> Option<&'a Hop> {
        let rank = |hop: &Hop| match hop.waypoint.role {
            Role::Argument | Role::Key => Some(0),
            Role::Local | Role::Default | Role::Assignment => Some(1),
            Role::Output => Some(2),
            Role::Reference | Role::Literal => None,
        };
        let is_candidate = |hop: &&Hop| rank(hop).is_some() && self.is_editable(hop.waypoint.span);
        let from_first = trail.iter().skip_while(|hop| !is_candidate(hop));
        let candidates = from_first.take_while(|hop| hop.waypoint.role != Role::Reference).filter(is_candidate);
        candidates.min_by_key(|hop| (hop.depth, rank(hop)))
    }
}

/// The places that carry the value itself, from where it began.
fn flow(trail: &[Hop], blamed: Option<Span>) -> Vec<Step> {
    let is_shown = |hop: &&Hop| match hop.waypoint.role {
        Role::Literal => false,
        Role::Reference => true,
        _ => hop.depth == 0 || Some(hop.waypoint.span) == blamed,
    };
    let step = |hop: &Hop| Step { span: hop.waypoint.span, text: hop.waypoint.name.to_string() };
    let mut steps: Vec<Step> = trail.iter().rev().filter(is_shown).map(step).collect();
    steps.dedup_by_key(|step| step.span);
    if steps.len() > MAX_FLOW_STEPS {
        steps.drain(MAX_FLOW_STEPS / 2..steps.len() - MAX_FLOW_STEPS / 2);
    }
    steps
}
