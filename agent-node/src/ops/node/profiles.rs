//! `profiles` and `profile.forget`.

use crate::{ops::handles::Handles, request::Request, session::Profiles, store::ProfileName};
use agent_spi::results::{ProfileForgotten, ProfileList};
use agent_spi::{Result, ops};
use std::sync::Arc;

pub struct ProfileOps {
    profiles: Arc<Profiles>,
}

impl ProfileOps {
    pub fn new(profiles: Arc<Profiles>) -> Self {
        Self { profiles }
    }
}

impl Handles<ops::Profiles> for ProfileOps {
    async fn handle(&self, request: &Request, _: ops::Profiles) -> Result<ProfileList> {
        Ok(ProfileList::default().profiles(self.profiles.list(request.caller())?))
    }
}

impl Handles<ops::ProfileForget> for ProfileOps {
    async fn handle(&self, request: &Request, op: ops::ProfileForget) -> Result<ProfileForgotten> {
        let caller = request.caller();
        let owner = op.owner.unwrap_or(caller.profile_owner().into());
        let profile = ProfileName { owner, name: op.profile };
        self.profiles.forget(caller, &profile)?;
        Ok(ProfileForgotten::default().profile(profile.name).forgotten(true))
    }
}
