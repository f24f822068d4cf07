//! The list of cases. `crates/cli` runs it too, against the real server.

/// Makes a module with one test for each case that the rig can run.
macro_rules! suite {
    (alone $name:ident: $rig:expr) => {
        mod $name {
            suite!(@alone $rig);
        }
    };
    (online $name:ident: $rig:expr) => {
        mod $name {
            suite!(@alone $rig);
            suite!(@online $rig);
        }
    };
    (@alone $rig:expr) => {
        suite!(@cases $rig, alone:
            an_identity_is_never_zero_and_never_changes,
            creating_opens_a_lobby,
            a_lobby_can_be_created_again_after_leaving,
            leaving_discards_the_answer_to_create,
            a_search_with_no_lobbies_finds_nothing,
            nonsense_is_no_target,
            joining_a_lobby_that_does_not_exist_fails,
            a_link_that_does_not_exist_takes_messages_and_closes_quietly,
            hosting_is_answered_only_in_a_lobby,
            a_dial_to_oneself_is_unreached,
        );
    };
    (@online $rig:expr) => {
        suite!(@cases $rig, searching:
            a_search_lists_what_the_host_advertises,
            a_new_advert_replaces_the_old,
            results_come_in_the_order_of_their_ids,
            text_picks_lobbies_by_name_or_room_code,
            running_matches_are_listed_on_request,
            private_lobbies_and_other_games_are_unlisted,
            a_lobby_that_was_left_is_unlisted,
            a_new_search_replaces_a_running_one,
        );
        suite!(@cases $rig, joining:
            identities_differ_unless_kept,
            a_lobby_is_joined_by_id,
            a_lobby_is_joined_by_room_code_as_people_type_it,
            a_lobby_is_joined_by_invite_as_people_paste_it,
            a_private_lobby_is_joined_by_room_code_or_invite,
            a_lobby_that_was_left_cannot_be_joined,
            leaving_gives_up_an_attempt_to_join,
            a_second_link_of_one_identity_replaces_the_first,
            several_members_join_at_once_and_hear_only_their_own_messages,
            a_member_joins_again_after_leaving,
            a_host_and_a_member_swap_roles_after_leaving,
        );
        suite!(@cases $rig, dialling:
            members_dial_each_other_by_the_contacts_that_their_host_saw,
            a_member_is_in_the_lobby_after_losing_its_host,
            a_dial_does_nothing_beside_a_link_or_another_dial,
            closing_cancels_a_dial,
            a_dial_to_a_peer_in_no_lobby_or_another_is_unreached,
            a_dial_to_a_crashed_peer_is_unreached_and_holds_up_nothing,
            a_peer_in_no_lobby_cannot_dial,
            a_dial_replaces_a_link_that_only_the_other_side_still_has,
            dials_that_cross_end_in_one_link_and_are_no_second_login,
        );
        suite!(@cases $rig, succession:
            every_way_in_leads_to_the_successor_of_a_host_that_left,
            a_successor_advertises_and_may_be_succeeded_in_turn,
            the_lobby_of_a_crashed_host_is_found_by_others_and_by_itself,
            a_host_that_steps_down_keeps_its_links_and_is_no_longer_listed,
            a_lobby_goes_with_its_last_member,
            a_disbanded_lobby_goes_though_its_members_linger,
        );
        suite!(@cases $rig, lanes:
            control_keeps_order_and_bytes_at_every_size,
            bulk_keeps_order_and_bytes_at_every_size,
            both_lanes_keep_their_order_in_both_directions_at_once,
            an_idle_lane_takes_the_largest_message,
            a_full_lane_loses_nothing,
            control_is_not_stuck_behind_bulk,
            unreliable_messages_arrive_whole_or_not_at_all,
            the_unreliable_lane_is_never_full,
            a_host_may_send_as_soon_as_a_member_connects,
        );
        suite!(@cases $rig, closing:
            closing_delivers_the_last_messages_and_then_the_ending,
            the_longest_ending_arrives_whole,
            the_side_that_closes_hears_no_more,
            closing_one_link_leaves_the_others_open,
            both_sides_may_close_at_once,
            a_host_that_leaves_tells_every_member,
            a_member_that_leaves_tells_the_host,
        );
    };
    (@cases $rig:expr, $module:ident: $($case:ident,)+) => {
        $(
            #[test]
            fn $case() {
                let name = concat!(module_path!(), "::", stringify!($case));
                crate::$module::$case(&mut crate::stage::Stage::new(name, $rig));
            }
        )+
    };
}
