//! String templates, inline and in files.

use ekslint_syntax::{Span, TemplatePart, parse_template};
use ekslint_value::{Hidden, MAX_WEIGHT, Reason, Type, Value, certain_prefix};

use super::{Scope, culprit, tentatively};
use crate::evaluator::{Evaluated, Stop};

impl Scope<'_> {
    pub(super) fn template(&self, parts: &[TemplatePart], span: Span) -> Evaluated {
        let mut pieces = Vec::with_capacity(parts.len());
        self.add_pieces(parts, &mut pieces)?;
        let weight: usize = pieces.iter().map(|piece| piece.contents().weight as usize).sum();
        self.evaluator.spend(weight, span)?;
        if weight > MAX_WEIGHT as usize {
            return self.lift(Err(ekslint_value::Fault::TooLarge), span);
        }
        let start: String = pieces.iter().map_while(Value::as_str).collect();
        let hidden_pieces: Vec<Value> = pieces.iter().filter(|piece| !piece.is_known()).cloned().collect();
        let Some(culprit) = culprit(&hidden_pieces) else { return Ok(Value::string(start).computed_from(&pieces)) };
        let characters = |piece: &Value| match piece.hidden() {
            Some(hidden) => hidden.bounds.min_characters,
            None => piece.as_str().map_or(0, |text| text.chars().count()),
        };
        let mut hidden = Hidden::not_null(Type::String);
        hidden.bounds.min_characters = pieces.iter().map(characters).fold(0, usize::saturating_add);
        hidden.bounds.prefix = if culprit.is_undecided() { start.into() } else { certain_prefix(&start) };
        let mut result = Value::hidden_result("template", &pieces, &culprit, hidden);
        // An undecided piece has no line to change, so the user's part of the text is the one to follow.
        if culprit.is_undecided() {
            result = result.computed_from(&pieces);
        }
        Ok(result)
    }

    fn add_pieces(&self, parts: &[TemplatePart], pieces: &mut Vec<Value>) -> Evaluated<()> {
        for part in parts {
            match part {
                TemplatePart::Text(text) => pieces.push(Value::string(text.clone())),
                TemplatePart::Interpolation(expr) => pieces.push(self.evaluate_loosely(expr, &Type::String)?),
                TemplatePart::If(condition, then, otherwise) => {
                    let value = self.evaluate_loosely(condition, &Type::Bool)?;
                    self.risk_if(value.is_undecided());
                    pieces.push(match value.as_bool() {
                        Some(flag) => self
                            .template(if flag { then } else { otherwise }, condition.span)?
                            .sensitive_if(value.sensitive),
                        None => value.hide_as(Hidden::not_null(Type::String)),
                    });
                }
                TemplatePart::For(over, body) => {
                    let (collection, span) = (self.evaluate(&over.collection)?, over.collection.span);
                    let mut rounds = Vec::new();
                    match self.obstacle(&collection, span)? {
                        Some(obstacle) => rounds.push(obstacle.hide_as(Hidden::default())),
                        None => self.each(over, &collection, |scope| {
                            scope.template(body, span).map(|text| rounds.push(text))
                        })?,
                    }
                    // Terraform keeps nothing of a loop in which any round is unknown.
                    match Value::first_unknown(&rounds)
                        .or_else(|| rounds.iter().find(|round| !round.is_known()).cloned())
                    {
                        Some(round) => pieces.push(
                            round
                                .hide_as(Hidden::of(Type::String))
                                .sensitive_if(rounds.iter().any(Value::has_sensitive)),
                        ),
                        None => pieces.extend(rounds),
                    }
                }
            }
        }
        Ok(())
    }

    /// `templatefile` and `templatestring`, given the template's text.
    pub(super) fn render(&self, text: &Value, variables: &Value, span: Span) -> Evaluated {
        let inputs = [text.clone(), variables.clone()];
        let hidden: Vec<Value> = inputs.iter().filter(|input| !input.is_known()).cloned().collect();
        let open = variables.rest().map(|_| variables.hide_as(Hidden::default()));
        let Some(source) = text.as_str().filter(|_| hidden.is_empty() && open.is_none()) else {
            let culprit = culprit(&hidden).or(open).unwrap_or_else(|| Value::anything(Reason::NotModelled));
            return Ok(Value::hidden_result("render", &inputs, &culprit, Hidden::default()));
        };
        if variables.as_mapping().is_none() {
            return Err(Stop::Invalid(span, "a template's variables are not an object".into()));
        }
        self.evaluator.spend(source.len() / 16 + variables.entries().len(), span)?;
        let Ok(template) = parse_template(source, span.file) else {
            return Err(Stop::Invalid(span, "a template does not parse".into()));
        };
        let outermost = self.evaluator.template_call.replace(self.evaluator.template_call.get().or(Some(span)));
        let rendered = Scope { names: None, template_variables: Some(variables), ..*self }.evaluate(&template);
        self.evaluator.template_call.set(outermost);
        match tentatively(rendered)? {
            Ok(value) if value.is_known() => Ok(value.computed_from(&inputs)),
            Ok(value) => Ok(value.sensitive_if(inputs.iter().any(Value::has_sensitive))),
            Err(Stop::EmptyCoalesce(call)) => Err(Stop::EmptyCoalesce(Box::new((span, call.1, call.2)))),
            Err(_) => Err(Stop::Invalid(span, "a template cannot be evaluated".into())),
        }
    }
}
