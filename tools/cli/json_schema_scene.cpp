// The parts of a scene's JSON Schema that no registry changes.
#include "tools/cli/json_schema_parts.hpp"

namespace etho::cli {

constexpr std::string_view kSceneDefinitions = R"json({
  "count": {"type": "integer", "minimum": 0},
  "literals": {"type": "object", "additionalProperties": {"$ref": "#/definitions/literal"}},
  "pair": {"type": "array", "items": {"type": "string"}, "minItems": 2, "maxItems": 2},
  "keys": {"description": "A key, or a list of keys.", "type": ["string", "array"], "items": {"type": "string"}},
  "controls": {
    "description": "The keys of actions and axes, or the path of a file that has them.",
    "type": ["object", "string"],
    "properties": {
      "actions": {
        "description": "Actions, by name.",
        "type": "object",
        "propertyNames": {"$ref": "#/definitions/name"},
        "additionalProperties": {"$ref": "#/definitions/keys"}
      },
      "axes": {
        "description": "Axes, by name.",
        "type": "object",
        "propertyNames": {"$ref": "#/definitions/name"},
        "additionalProperties": {
          "type": "object",
          "properties": {"negative": {"$ref": "#/definitions/keys"}, "positive": {"$ref": "#/definitions/keys"}},
          "additionalProperties": false
        }
      }
    },
    "additionalProperties": false
  },
  "scene": {
    "type": "object",
    "required": ["instances"],
    "properties": {
      "etho": {"$ref": "#/definitions/version"},
      "uses": {"$ref": "#/definitions/uses"},
      "instances": {"description": "The instances that the world starts with.",
                    "type": "array", "items": {"$ref": "#/definitions/instance"}},
      "input": {"$ref": "#/definitions/controls"},
      "seed": {"description": "The seed of the run.", "type": "integer"},
      "dt": {"description": "Seconds in a tick; 1/60 by default.", "type": "number", "exclusiveMinimum": 0},
      "on_error": {"description": "stop (the default) ends the run at an error; isolate suspends the failing instance.",
                   "enum": ["stop", "isolate"]},
      "limits": {
        "description": "What stops a graph that runs away.",
        "type": "object",
        "properties": {
          "steps": {"description": "Steps of one flow between waits.", "allOf": [{"$ref": "#/definitions/count"}]},
          "rounds": {"description": "Rounds of one delivery.", "allOf": [{"$ref": "#/definitions/count"}]},
          "work": {"description": "Flows, moves and messages in one call from the host.",
                   "allOf": [{"$ref": "#/definitions/count"}]},
          "depth": {"description": "Nested calls.", "allOf": [{"$ref": "#/definitions/count"}]},
          "memory": {"description": "In bytes.", "allOf": [{"$ref": "#/definitions/count"}]}
        },
        "additionalProperties": false
      },
      "steps": {"description": "What to do and to check once the scene has started.",
                "type": "array", "items": {"$ref": "#/definitions/step"}}
    },
    "additionalProperties": false
  },
  "instance": {
    "type": "object",
    "required": ["behavior"],
    "properties": {
      "behavior": {"description": "The behavior's name.", "type": "string"},
      "name": {"description": "By default, the behavior's name.", "allOf": [{"$ref": "#/definitions/name"}]},
      "with": {"description": "Values for its local variables.", "allOf": [{"$ref": "#/definitions/literals"}]},
      "count": {"description": "Makes that many, numbered from 1.", "allOf": [{"$ref": "#/definitions/count"}]}
    },
    "additionalProperties": false
  },
  "step": {
    "type": "object",
    "properties": {
      "tick": {"description": "That many ticks.", "allOf": [{"$ref": "#/definitions/count"}]},
      "fixed_tick": {"description": "That many fixed ticks.", "allOf": [{"$ref": "#/definitions/count"}]},
      "wait": {"description": "Ticks until that many seconds have passed.", "type": "number"},
      "key": {"description": "Presses a key and lets it go.", "type": "string"},
      "key_down": {"description": "Presses a key.", "type": "string"},
      "key_up": {"description": "Lets a key go.", "type": "string"},
      "action": {"description": "Presses an action and lets it go.", "type": "string"},
      "action_down": {"description": "Presses an action.", "type": "string"},
      "action_up": {"description": "Lets an action go.", "type": "string"},
      "axis": {"description": "Sets the host's value of each of these axes.",
               "type": "object", "additionalProperties": {"anyOf": [{"type": "number"}, {"enum": ["inf", "-inf"]}]}},
      "clock": {"description": "Scales or pauses this clock.", "type": "string"},
      "scale": {"$ref": "#/definitions/scale"},
      "paused": {"description": "Whether the clock stands still.", "type": "boolean"},
      "time_scale": {"description": "Scales the time of each of these instances.",
                     "type": "object", "additionalProperties": {"$ref": "#/definitions/scale"}},
      "seconds": {"description": "How long the time scale lasts.", "type": "number"},
      "collide": {"description": "Two instances begin to touch.", "allOf": [{"$ref": "#/definitions/pair"}]},
      "separate": {"description": "Two instances part.", "allOf": [{"$ref": "#/definitions/pair"}]},
      "send": {"description": "Sends this event; to everyone, if there is no to.", "type": "string"},
      "spawn": {"description": "Spawns an instance of this behavior.", "type": "string"},
      "destroy": {"description": "Destroys the instance of this name.", "type": "string"},
      "set": {"description": "Sets variables. A path is instance.name, or a global's name.",
              "allOf": [{"$ref": "#/definitions/literals"}]},
      "set_state": {"description": "Sets states. A path is instance.name, or a global's name.",
                    "type": "object", "additionalProperties": {"type": "string"}},
      "resume": {"description": "Lets this suspended instance go on.", "type": "string"},
      "mock": {"description": "Stands in for this node of the host's from here on.", "type": "string"},
      "finish": {"description": "Completes the oldest pending call of this latent node.", "type": "string"},
      "result": {"description": "The node's outputs. Those left out take their defaults.",
                 "allOf": [{"$ref": "#/definitions/literals"}]},
      "for": {"description": "Only calls by this instance.", "type": "string"},
      "when": {"description": "Only calls with these inputs.", "allOf": [{"$ref": "#/definitions/literals"}]},
      "fail": {"description": "Makes the node fail with this message.", "type": "string"},
      "times": {"description": "The mock ends after this many calls.", "type": "integer", "minimum": 1},
      "late": {"description": "Completes a call that was cancelled, and not a pending one.", "type": "boolean"},
      "skip": {"description": "So many older calls go on waiting.", "allOf": [{"$ref": "#/definitions/count"}]},
      "restart": {"description": "Leaves a state that is active, and enters it again.", "type": "boolean"},
      "save": {"description": "Saves the world under this name.", "type": "string"},
      "format": {"description": "Of the save; json by default.", "enum": ["json", "cbor"]},
      "load": {"description": "Loads the save of this name, or one written in place.", "type": ["string", "object"]},
      "load_file": {"description": "Loads the save at this path.", "type": "string"},
      "accept_losses": {"description": "Loads even if stored values are dropped.", "type": "boolean"},
      "reload": {"description": "Goes on with these behaviors.", "allOf": [{"$ref": "#/definitions/uses"}]},
      "refused": {"description": "The step must be refused with this code, and the world goes on as it was.",
                  "enum": ["bad-save", "save-too-new", "would-lose-data", "invalid"]},
      "snapshot": {"description": "Takes a snapshot under this name.", "type": "string"},
      "rollback": {"description": "Goes back to the snapshot of this name.", "type": "string"},
      "replay": {"description": "Begins a recording. If it is exact, each call of a host's node must be as recorded.",
                 "enum": ["exact", "loose"]},
      "answers": {"description": "What the host's nodes did in this step, or in each of its ticks.",
                  "type": "array", "items": {"$ref": "#/definitions/answer"}},
      "expect": {"$ref": "#/definitions/expect"},
      "dt": {"description": "Seconds in each of this step's ticks.", "type": "number", "minimum": 0},
      "to": {"description": "The instance to send to.", "type": "string"},
      "name": {"description": "A name for the spawned instance.", "allOf": [{"$ref": "#/definitions/name"}]},
      "with": {"description": "The event's parameters, or the new instance's variables.",
               "allOf": [{"$ref": "#/definitions/literals"}]}
    },
    "additionalProperties": false,
    "oneOf": [
      {"required": ["tick"]}, {"required": ["fixed_tick"]}, {"required": ["wait"]}, {"required": ["key"]},
      {"required": ["key_down"]}, {"required": ["key_up"]}, {"required": ["collide"]}, {"required": ["separate"]},
      {"required": ["send"]}, {"required": ["spawn"]}, {"required": ["destroy"]}, {"required": ["set"]},
      {"required": ["set_state"]}, {"required": ["resume"]}, {"required": ["mock"]}, {"required": ["finish"]},
      {"required": ["action"]}, {"required": ["action_down"]}, {"required": ["action_up"]}, {"required": ["axis"]},
      {"required": ["clock"]}, {"required": ["time_scale"]}, {"required": ["expect"]}, {"required": ["save"]},
      {"required": ["load"]}, {"required": ["load_file"]}, {"required": ["reload"]}, {"required": ["snapshot"]},
      {"required": ["rollback"]}, {"required": ["replay"]}
    ],
    "dependencies": {
      "dt": {"anyOf": [{"required": ["tick"]}, {"required": ["fixed_tick"]}]},
      "with": {"anyOf": [{"required": ["send"]}, {"required": ["spawn"]}]},
      "result": {"anyOf": [{"required": ["mock"]}, {"required": ["finish"]}]},
      "for": {"anyOf": [{"required": ["mock"]}, {"required": ["finish"]}]},
      "clock": {"anyOf": [{"required": ["scale"]}, {"required": ["paused"]}]},
      "scale": ["clock"],
      "paused": ["clock"],
      "seconds": ["time_scale"],
      "when": ["mock"],
      "fail": ["mock"],
      "times": ["mock"],
      "late": ["finish"],
      "skip": ["finish"],
      "restart": ["set_state"],
      "format": ["save"],
      "accept_losses": {"anyOf": [{"required": ["load"]}, {"required": ["load_file"]}]},
      "refused": {"anyOf": [{"required": ["load"]}, {"required": ["load_file"]}, {"required": ["reload"]}]},
      "to": ["send"],
      "name": ["spawn"]
    }
  },
  "answer": {
    "type": "object",
    "required": ["node"],
    "properties": {
      "node": {"description": "The type of the host's node.", "type": "string"},
      "overload": {"description": "Which of a pure node's, from 0.", "allOf": [{"$ref": "#/definitions/count"}]},
      "by": {"description": "The instance that called it; by default any that has no answer of its own.",
             "type": "string"},
      "with": {"description": "Its inputs.", "allOf": [{"$ref": "#/definitions/literals"}]},
      "do": {"description": "Its calls back into the world.", "type": "array", "items": {"$ref": "#/definitions/step"}},
      "result": {"description": "Its outputs.", "allOf": [{"$ref": "#/definitions/literals"}]},
      "fail": {"description": "It failed with this message.", "type": "string"},
      "times": {"description": "It answers so many calls.", "type": "integer", "minimum": 1}
    },
    "additionalProperties": false
  },
  "report": {
    "type": "array",
    "items": {
      "type": "object",
      "properties": {
        "subject": {"description": "What the entry is about, as guard.hp.", "type": "string"},
        "loss": {"description": "Whether something stored is dropped.", "type": "boolean"},
        "count": {"description": "Of the instances or flows.", "allOf": [{"$ref": "#/definitions/count"}]},
        "says": {"description": "A part of its message.", "type": "string"}
      },
      "additionalProperties": false
    }
  },
  "calls": {
    "type": "array",
    "items": {
      "type": "object",
      "required": ["node"],
      "properties": {
        "node": {"description": "The type of the host's node.", "type": "string"},
        "by": {"description": "The instance that called it.", "type": "string"},
        "with": {"description": "Any of its inputs.", "allOf": [{"$ref": "#/definitions/literals"}]}
      },
      "additionalProperties": false
    }
  },
  "expect": {
    "description": "Checks the world.",
    "type": "object",
    "properties": {
      "log": {"description": "Exactly the lines logged since the last such check.",
              "type": "array", "items": {"type": ["string", "object"]}},
      "states": {"description": "For each path, a state that must be active, or null for no state.",
                 "type": "object", "additionalProperties": {"type": ["string", "null"]}},
      "variables": {"description": "For each path, its value.", "allOf": [{"$ref": "#/definitions/literals"}]},
      "calls": {"description": "Exactly the calls of the host's exec and latent nodes since the last such check.",
                "allOf": [{"$ref": "#/definitions/calls"}]},
      "cancelled": {"description": "Exactly the latent calls cancelled since the last such check.",
                    "allOf": [{"$ref": "#/definitions/calls"}]},
      "suspended": {"description": "Exactly the instances that are suspended, each with its error code.",
                    "type": "object", "additionalProperties": {"type": "string"}},
      "report": {"description": "Exactly the entries in the report of the last load or reload.",
                 "allOf": [{"$ref": "#/definitions/report"}]},
      "same_as": {"description": "The world's hash is as it was at this save or snapshot.", "type": "string"},
      "differs_from": {"description": "The world's hash is not as it was at this save or snapshot.", "type": "string"},
      "hash": {"description": "The world's hash.", "type": "string", "pattern": "^[0-9a-f]{16}$"},
      "error": {"description": "The code that stopped the run, invalid if the scene did not load, or none."},
      "error_node": {"description": "The node that the error is reported at.", "type": "string"}
    },
    "additionalProperties": false,
    "dependencies": {"error_node": ["error"]}
  }
})json";

}  // namespace etho::cli
