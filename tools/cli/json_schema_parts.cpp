// The parts of the JSON Schemas that no registry changes.
#include "tools/cli/json_schema_parts.hpp"

namespace etho::cli {

constexpr std::string_view kBehaviorDefinitions = R"json({
  "version": {"description": "The version of the file format.", "enum": [1]},
  "identifier": {
    "type": "string",
    "pattern": "^[^ -@\\[-^`{-~][^ -/:-@\\[-^`{-~]*$",
    "patternErrorMessage": "Use letters, digits and _, with no digit first.",
    "not": {"enum": ["and", "or", "not", "true", "false", "none"]}
  },
  "name": {
    "type": "string",
    "pattern": "^[^!-,./:-@\\[-^`{-~]+$",
    "patternErrorMessage": "Use letters, digits, spaces, _ and -."
  },
  "type": {
    "description": "A type, a host's type such as game:entity, or list<T> for a list of T.",
    "type": "string",
    "anyOf": [
      {"enum": ["bool", "int", "float", "text", "vec2", "vec3", "instance"]},
      {"pattern": "^ *(list< *)*(bool|int|float|text|vec2|vec3|instance|[^ :<>]+:[^:<>]+)( *>)* *$"}
    ]
  },
  "scope": {"description": "local (the default) is one for each instance; global is one for the world.",
            "enum": ["local", "global"]},
  "literal": {"type": ["boolean", "number", "string", "array", "null"]},
  "uses": {
    "description": "The behaviors needed: each a path relative to this file, or a behavior written in place.",
    "type": "array",
    "items": {"type": ["string", "object"], "if": {"type": "object"}, "then": {"$ref": "#/definitions/behavior"}}
  },
  "behavior": {
    "type": "object",
    "required": ["name"],
    "properties": {
      "etho": {"$ref": "#/definitions/version"},
      "name": {"description": "The behavior's name, unique in a world.", "allOf": [{"$ref": "#/definitions/name"}]},
      "uses": {"$ref": "#/definitions/uses"},
      "variables": {
        "description": "Variables, by name.",
        "type": "object",
        "propertyNames": {"$ref": "#/definitions/identifier"},
        "additionalProperties": {"$ref": "#/definitions/variable"}
      },
      "machines": {
        "description": "State machines, by name.",
        "type": "object",
        "propertyNames": {"$ref": "#/definitions/name"},
        "additionalProperties": {"$ref": "#/definitions/machine"}
      },
      "events": {
        "description": "Custom events, by name, each with its parameters and their types.",
        "type": "object",
        "propertyNames": {"$ref": "#/definitions/identifier"},
        "additionalProperties": {
          "type": "object",
          "propertyNames": {"$ref": "#/definitions/identifier"},
          "additionalProperties": {"$ref": "#/definitions/type"}
        }
      },
      "transitions": {
        "description": "For each machine, a list of rules. The first that matches wins.",
        "type": "object",
        "additionalProperties": {"type": "array", "items": {"$ref": "#/definitions/rule"}}
      },
      "nodes": {
        "description": "Nodes, by id.",
        "type": "object",
        "propertyNames": {"allOf": [{"$ref": "#/definitions/name"}, {"not": {"const": "event"}}]},
        "additionalProperties": {"$ref": "#/definitions/node"}
      }
    },
    "additionalProperties": false
  },
  "variable": {
    "type": "object",
    "required": ["type"],
    "properties": {
      "type": {"$ref": "#/definitions/type"},
      "value": {"description": "The value at the start.", "allOf": [{"$ref": "#/definitions/literal"}]},
      "scope": {"$ref": "#/definitions/scope"}
    },
    "additionalProperties": false
  },
  "machine": {
    "type": "object",
    "required": ["states"],
    "properties": {
      "states": {"$ref": "#/definitions/states"},
      "start": {"description": "The state at the start. Without it, there is none.", "type": "string"},
      "scope": {"$ref": "#/definitions/scope"}
    },
    "additionalProperties": false
  },
  "states": {
    "description": "A list of names, or an object in which each state may have states of its own.",
    "type": ["array", "object"],
    "items": {"$ref": "#/definitions/name"},
    "propertyNames": {"$ref": "#/definitions/name"},
    "additionalProperties": {
      "type": "object",
      "properties": {
        "states": {"$ref": "#/definitions/states"},
        "start": {"description": "The child that is entered first. A state with children needs one.", "type": "string"},
        "history": {"description": "Go back to the child that this state was last in.", "type": "boolean"}
      },
      "additionalProperties": false
    }
  },
  "rule": {
    "type": "object",
    "required": ["to"],
    "properties": {
      "from": {"description": "A state that must be active, or a list of which any will do.",
               "type": ["string", "array"], "items": {"type": "string"}, "minItems": 1},
      "to": {"description": "The state to set.", "type": "string"},
      "on": {"description": "The event on which the rule is tried. Without it, it is tried each tick.", "type": "string"},
      "when": {"description": "An expression that must be true. @event.name reads a parameter.", "type": "string"},
      "after": {"description": "Seconds for which the state must have been active.", "type": "number"},
      "restart": {"description": "Leave the state and enter it anew if it is already active.", "type": "boolean"}
    },
    "additionalProperties": false
  },
  "input": {
    "properties": {
      "from": {"description": "A wire from node.port. For a pure node, its id alone will do.", "type": "string"},
      "expr": {"description": "An expression, such as hp - @hit.damage.", "type": "string"},
      "text": {"description": "Text with expressions in braces, such as hp {hp}.", "type": "string"}
    },
    "additionalProperties": false,
    "if": {"type": "object"},
    "then": {"oneOf": [{"required": ["from"]}, {"required": ["expr"]}, {"required": ["text"]}]}
  },
  "target": {
    "description": "A node, node.entry for one of its exec inputs, or a list of these to run in order.",
    "type": ["string", "array"],
    "items": {"$ref": "#/definitions/target"}
  },
  "node": {
    "type": "object",
    "required": ["type"],
    "properties": {
      "type": {"description": "The node's type.", "type": "string"},
      "in": {"description": "Data inputs.", "type": "object", "additionalProperties": {"$ref": "#/definitions/input"}},
      "with": {"description": "Arguments for the event or the behavior.",
               "type": "object", "additionalProperties": {"$ref": "#/definitions/input"}},
      "out": {"description": "Named exec outputs.",
              "type": "object", "additionalProperties": {"$ref": "#/definitions/target"}},
      "else": {"description": "Runs if the node chose no output that is wired.",
               "allOf": [{"$ref": "#/definitions/target"}]},
      "then": {"description": "Runs after the node and its named outputs.", "allOf": [{"$ref": "#/definitions/target"}]}
    },
    "additionalProperties": false
  }
})json";

constexpr std::string_view kSceneDefinitions = R"json({
  "count": {"type": "integer", "minimum": 0},
  "literals": {"type": "object", "additionalProperties": {"$ref": "#/definitions/literal"}},
  "pair": {"type": "array", "items": {"type": "string"}, "minItems": 2, "maxItems": 2},
  "scene": {
    "type": "object",
    "required": ["instances"],
    "properties": {
      "etho": {"$ref": "#/definitions/version"},
      "uses": {"$ref": "#/definitions/uses"},
      "instances": {"description": "The instances that the world starts with.",
                    "type": "array", "items": {"$ref": "#/definitions/instance"}},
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
      {"required": ["expect"]}
    ],
    "dependencies": {
      "dt": {"anyOf": [{"required": ["tick"]}, {"required": ["fixed_tick"]}]},
      "with": {"anyOf": [{"required": ["send"]}, {"required": ["spawn"]}]},
      "result": {"anyOf": [{"required": ["mock"]}, {"required": ["finish"]}]},
      "for": {"anyOf": [{"required": ["mock"]}, {"required": ["finish"]}]},
      "when": ["mock"],
      "fail": ["mock"],
      "times": ["mock"],
      "late": ["finish"],
      "to": ["send"],
      "name": ["spawn"]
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
              "type": "array", "items": {"type": "string"}},
      "states": {"description": "For each path, a state that must be active, or null for no state.",
                 "type": "object", "additionalProperties": {"type": ["string", "null"]}},
      "variables": {"description": "For each path, its value.", "allOf": [{"$ref": "#/definitions/literals"}]},
      "calls": {"description": "Exactly the calls of the host's exec and latent nodes since the last such check.",
                "allOf": [{"$ref": "#/definitions/calls"}]},
      "cancelled": {"description": "Exactly the latent calls cancelled since the last such check.",
                    "allOf": [{"$ref": "#/definitions/calls"}]},
      "suspended": {"description": "Exactly the instances that are suspended, each with its error code.",
                    "type": "object", "additionalProperties": {"type": "string"}},
      "error": {"description": "The code that stopped the run, or invalid if the scene did not load."},
      "error_node": {"description": "The node that the error is reported at.", "type": "string"}
    },
    "additionalProperties": false,
    "dependencies": {"error_node": ["error"]}
  }
})json";

}  // namespace etho::cli
