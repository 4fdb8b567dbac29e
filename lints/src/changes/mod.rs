//! What a plan does to a live cluster.

lints! {
    plan_errored: "plan-errored", Error, Plan;
}
