// Opens the link that the page was given, and makes new ones.

import { Refusal } from "../engine/engine.ts";
import { decode, encode, type Link } from "../work/link.ts";
import type { Store } from "../work/store.ts";
import { copy, notice } from "./notices.ts";

export async function copyLink(link: Link): Promise<void> {
  await copy("the link", new URL(`#${await encode(link)}`, location.href).href);
}

/** Opens the address's fragment, if it has one, beside all that is saved. `show` is called if the visitor goes back. */
export async function openLink(store: Store, show: () => void): Promise<void> {
  const fragment = location.hash.slice(1);
  if (!fragment) return;
  const [before, hasWork] = [store.language.id, store.hasChanges()];
  const goTo = (languageId: string) => () => {
    store.choose(languageId);
    show();
  };
  try {
    const link = await decode(fragment);
    const changed = store.open(link);
    if (changed && link.mode === "prove") {
      // A student comes back to an exercise by the teacher's link.
      notice("You go on where you stopped.", { "Start afresh": goTo(store.language.id) });
      store.choose(changed);
    } else if (changed) notice("You have worked on this link before.", { "Go on from there": goTo(changed) });
    else if (hasWork) notice("The link is open, and your own work is kept.", { "Back to my work": goTo(before) });
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    notice(error.messages.map(({ text }) => text).join(" "));
  }
  // A reload must return to the work, and not open the link afresh.
  if (location.hash.slice(1) === fragment) history.replaceState(null, "", location.pathname + location.search);
}
