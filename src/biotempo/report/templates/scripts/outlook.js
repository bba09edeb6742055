// What the next run will make of a track, given an edit: its legs, their states, and its turns.
//
// An edit that changes vertices also gives every leg its state, so the run cannot disagree.

import { legsOf, spanAt } from "biotempo/track.js";

export const UNJUDGED = "judged in the next run";

/** The one of an edit's [time, name] pairs that lies in a span. */
export function choiceIn(span, pairs) {
  return pairs?.find(([time]) => spanAt([span], time));
}

export class Outlook {
  #data;
  #track;
  #edit;

  /** `shown` is the edit that the report already includes. */
  constructor(data, track, edit, shown) {
    [this.#data, this.#track, this.#edit] = [data, track, edit];
    const isNew = (key) => `${edit[key]}` !== `${shown[key]}`;
    this.isRedrawn = Boolean(track.isEditable && edit.vertices && isNew("vertices"));
    this.isPreview = this.isRedrawn || isNew("states");
    this.seed = edit.seed ?? (isNew("seed") ? null : track.seed);
    const legs = this.isRedrawn ? legsOf(track.preview(edit.vertices)) : track.legs;
    this.legs = legs.map((leg) => this.#withState(leg));
    /** The shortening events that are seen to end. */
    this.falls = [];
    /** Catastrophes, rescues and returns to the seed, each at the `end` of a span. */
    this.turns = track.stretches.filter(({ turn }) => turn);
    if (data.seedReach === undefined) return;
    const reported = this.isPreview || isNew("seed")
      ? []
      : this.turns.filter((span) => !choiceIn(span, shown.outcomes));
    const turns = this.#findTurns(reported);
    if (this.isPreview || isNew("seed") || isNew("outcomes")) this.turns = turns;
  }

  /** The states for other vertices. A leg keeps its own unless its rate crosses a cut-off. */
  statesThrough(vertices) {
    if (!this.#data.states.length) return null;
    return legsOf(this.#track.preview(vertices)).map((leg) => {
      const old = spanAt(this.legs, leg.middle);
      const isSame = ["start", "end"].every((end) => this.#track.coincide(leg[end], old[end]));
      const isLike = isSame || this.#byRate(leg) === this.#byRate(old);
      return [this.#track.rounded(leg.middle), isLike ? old.state : this.#byRate(leg)];
    });
  }

  #rate({ start, end, from, to }) {
    return this.#data.rateFactor * (to - from) / (end - start);
  }

  #byRate(leg) {
    const { byRate, rateLimits } = this.#data;
    return byRate[rateLimits.filter((limit) => this.#rate(leg) > limit).length];
  }

  /** A kind is a state, or for a run its direction, which only the analysis can name. */
  #withState(leg) {
    const { kind = this.#byRate(leg) } = leg;
    const own = this.#data.states.includes(kind) ? kind : "run";
    const state = choiceIn(leg, this.#edit.states)?.[1] ?? own;
    return { ...leg, rate: this.#rate(leg), state, kind: state === own ? kind : state };
  }

  /** As microtubules/transitions.py. Only the analysis can weigh a seed that was not given. */
  #findTurns(reported) {
    const events = [];
    for (const leg of this.legs) {
      const last = events.at(-1);
      const continues = last?.state === leg.state && last.piece === leg.piece;
      if (continues) Object.assign(last, { end: leg.end, to: leg.to });
      else events.push({ ...leg });
    }
    const classified = events.filter(({ state }) => state !== "unclassified");
    return classified.map((event, i) => {
      const later = classified[i + 1];
      const gap = Math.abs(later?.start - event.end) - this.#track.longestGap;
      const isSeen = later?.piece === event.piece || gap < 0 || this.#track.coincide(gap, 0);
      const next = isSeen ? later : null;
      if (next?.state === "shortening") {
        return { ...event, turn: event.state !== "shortening" && "catastrophe" };
      }
      if (event.state !== "shortening") return event;
      if (next) this.falls.push(event);
      const turn = choiceIn(event, this.#edit.outcomes)?.[1] ?? this.#bySeed(event, next) ??
        spanAt(reported, event.middle)?.turn ?? UNJUDGED;
      return { ...event, turn };
    }).filter(({ turn }) => turn);
  }

  /** The heights of a redrawn line are too rough to say whether a fall reached the seed. */
  #bySeed(fall, next) {
    if (this.isRedrawn || (this.#edit.seed ?? null) === null) return null;
    const wait = next?.state === "attenuation" ? (next.from + next.to) / 2 : Infinity;
    const lowest = Math.min(fall.to, next?.from ?? Infinity, wait);
    return lowest <= this.seed + this.#data.seedReach ? "seed" : next && "rescue";
  }
}
