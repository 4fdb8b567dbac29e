//! Tables of facts about providers, modules and EKS.
pub mod kubernetes;
pub mod provider;
pub mod version;
