// The parts of a behavior's JSON Schema that no registry changes.
#include "tools/cli/json_schema_parts.hpp"

namespace etho::cli {

// A schema cannot see which functions and structs a behavior can name. So one that may have any is allowed every
// identifier as a node's type. The exact name of a standard node means that node, unless the behavior itself shadows
// one.
constexpr std::string_view kBehaviorDefinitions = R"json({
  "version": {"description": "The version of the file format.", "enum": [1]},
  "renames": {"type": "object", "additionalProperties": {"type": "string"}},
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
    "description": "A type: also list<T>, map<K, V>, instance<BEHAVIOR>, a struct, or a host's such as game:entity.",
    "type": "string",
    "anyOf": [
      {"enum": ["bool", "int", "float", "text", "vec2", "vec3", "quat", "color", "instance"]},
      {"pattern": "^ *(list *< *|map *<[^,]+, *)*(instance *<[^<>,]+>|[^<>,]+)( *>)* *$"}
    ]
  },
  "standardType": {
    "pattern": "(^|[<,]) *(bool|int|float|text|vec[23]|quat|color|instance( *<[^<>,]+>)?|[^<>,]+:[^<>,]+)[ >]*$",
    "patternErrorMessage": "Unknown type."
  },
  "typesByName": {
    "type": "object",
    "propertyNames": {"$ref": "#/definitions/identifier"},
    "additionalProperties": {"$ref": "#/definitions/type"}
  },
  "scope": {"description": "local (the default) is one for each instance; global is one for the world.",
            "enum": ["local", "global"]},
  "literal": {"type": ["boolean", "number", "string", "array", "object", "null"]},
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
      "variables": {"$ref": "#/definitions/variables"},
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
        "additionalProperties": {"$ref": "#/definitions/typesByName"}
      },
      "structs": {
        "description": "Structs, by name, each with its fields and their types.",
        "type": "object",
        "propertyNames": {"$ref": "#/definitions/identifier"},
        "additionalProperties": {"$ref": "#/definitions/typesByName"}
      },
      "functions": {
        "description": "Functions, by name. Each is a node type and, if it is pure, can be called in expressions.",
        "type": "object",
        "propertyNames": {"$ref": "#/definitions/identifier"},
        "additionalProperties": {"$ref": "#/definitions/function"}
      },
      "clock": {"description": "The clock that the behavior runs on: game (the default), real, or a declared one.",
                "type": "string"},
      "clocks": {
        "description": "Clocks, by name, each with the global states that scale it.",
        "type": "object",
        "propertyNames": {"$ref": "#/definitions/name"},
        "additionalProperties": {"type": "array", "items": {"$ref": "#/definitions/clockCondition"}}
      },
      "renamed": {
        "description": "Old names, each with its new one, so that saves and reloads keep what they stood for.",
        "type": "object",
        "additionalProperties": false,
        "properties": {
          "behavior": {"description": "This behavior's old names.", "type": ["string", "array"],
                       "items": {"type": "string"}},
          "variables": {"$ref": "#/definitions/renames"},
          "machines": {"$ref": "#/definitions/renames"},
          "functions": {"$ref": "#/definitions/renames"},
          "nodes": {"$ref": "#/definitions/renames"},
          "states": {"description": "By machine.", "type": "object",
                     "additionalProperties": {"$ref": "#/definitions/renames"}},
          "fields": {"description": "By struct.", "type": "object",
                     "additionalProperties": {"$ref": "#/definitions/renames"}}
        }
      },
      "allow": {"description": "The warnings that etho check is not to give for this behavior.",
                "type": "array", "items": {"type": "string"}},
      "transitions": {
        "description": "For each machine, a list of rules. The first that matches wins.",
        "type": "object",
        "additionalProperties": {"type": "array", "items": {"$ref": "#/definitions/rule"}}
      },
      "nodes": {"$ref": "#/definitions/nodes"}
    },
    "additionalProperties": false,
    "allOf": [
      {"if": {"properties": {"functions": {"$ref": "#/definitions/shadowsNoNode"},
                             "structs": {"$ref": "#/definitions/shadowsNoNode"}}},
       "then": {"allOf": [{"$ref": "#/definitions/checkedNodes"}],
                "properties": {"functions": {"additionalProperties": {"$ref": "#/definitions/checkedNodes"}}}}},
      {"if": {"anyOf": [{"required": ["uses"]}, {"required": ["structs"]}, {"required": ["functions"]}]},
       "else": {"properties": {"nodes": {"additionalProperties": {"$ref": "#/definitions/standardNode"}}}}},
      {"if": {"anyOf": [{"required": ["uses"]}, {"required": ["structs"]}]},
       "else": {"properties": {
         "variables": {"additionalProperties": {"properties": {"type": {"$ref": "#/definitions/standardType"}}}},
         "events": {"additionalProperties": {"additionalProperties": {"$ref": "#/definitions/standardType"}}}}}}
    ]
  },
  "nodeId": {"allOf": [{"$ref": "#/definitions/name"}, {"not": {"const": "event"}}]},
  "nodes": {
    "description": "Nodes, by id.",
    "type": "object",
    "propertyNames": {"$ref": "#/definitions/nodeId"},
    "additionalProperties": {"$ref": "#/definitions/node"}
  },
  "variables": {
    "description": "Variables, by name.",
    "type": "object",
    "propertyNames": {"$ref": "#/definitions/identifier"},
    "additionalProperties": {"$ref": "#/definitions/variable"}
  },
  "function": {
    "type": "object",
    "properties": {
      "inputs": {
        "description": "Its inputs, in the order of a call's arguments.",
        "type": "array",
        "items": {
          "type": "object",
          "required": ["name", "type"],
          "properties": {
            "name": {"$ref": "#/definitions/identifier"},
            "type": {"$ref": "#/definitions/type"},
            "default": {"description": "The value if a call leaves it out."}
          },
          "additionalProperties": false
        }
      },
      "outputs": {"description": "Its outputs and their types.", "allOf": [{"$ref": "#/definitions/typesByName"}]},
      "returns": {"description": "The type of its value. This makes it pure.",
                  "allOf": [{"$ref": "#/definitions/type"}]},
      "value": {"description": "Its value, in place of an On call.", "allOf": [{"$ref": "#/definitions/input"}]},
      "variables": {"$ref": "#/definitions/variables"},
      "nodes": {"$ref": "#/definitions/nodes"}
    },
    "additionalProperties": false,
    "dependencies": {"value": ["returns"]}
  },
  "scale": {"description": "How fast time runs; 1 is normal.", "type": "number", "minimum": 0, "maximum": 1000},
  "clockCondition": {
    "type": "object",
    "required": ["machine", "state", "scale"],
    "properties": {
      "machine": {"description": "A global machine.", "type": "string"},
      "state": {"description": "The clock is scaled while this state is active.", "type": "string"},
      "scale": {"$ref": "#/definitions/scale"}
    },
    "additionalProperties": false
  },
  "variable": {
    "type": "object",
    "required": ["type"],
    "properties": {
      "type": {"$ref": "#/definitions/type"},
      "value": {"description": "The value at the start.", "allOf": [{"$ref": "#/definitions/literal"}]},
      "scope": {"$ref": "#/definitions/scope"},
      "public": {"description": "Other instances may read it.", "type": "boolean"}
    },
    "additionalProperties": false
  },
  "machine": {
    "type": "object",
    "required": ["states"],
    "properties": {
      "states": {"$ref": "#/definitions/states"},
      "start": {"description": "The state at the start. Without it, there is none.", "type": "string"},
      "clock": {"description": "The clock of a global machine.", "type": "string"},
      "scope": {"$ref": "#/definitions/scope"}
    },
    "additionalProperties": false
  },
  "states": {
    "description": "A list of names, or an object in which each state may have states of its own.",
    "type": ["array", "object"],
    "items": {"$ref": "#/definitions/name"},
    "propertyNames": {"$ref": "#/definitions/name"},
    "additionalProperties": {"$ref": "#/definitions/state"}
  },
  "state": {
    "type": "object",
    "properties": {
      "states": {"$ref": "#/definitions/states"},
      "regions": {
        "description": "In place of states: children that are all active together.",
        "type": "object",
        "propertyNames": {"$ref": "#/definitions/name"},
        "additionalProperties": {"$ref": "#/definitions/state"}
      },
      "start": {"description": "The child that is entered first. A state with children needs one.", "type": "string"},
      "history": {"description": "Go back to the child that this state was last in; with deep, at every depth.",
                  "enum": [true, false, "deep"]}
    },
    "additionalProperties": false,
    "dependencies": {"regions": {"properties": {"states": false, "start": false}}}
  },
  "rule": {
    "type": "object",
    "anyOf": [{"required": ["to"]}, {"required": ["then"]}],
    "properties": {
      "from": {"description": "A state that must be active, or a list of which any will do.",
               "type": ["string", "array"], "items": {"type": "string"}, "minItems": 1},
      "except": {"description": "A state, or a list of states, of which none may be active.",
                 "type": ["string", "array"], "items": {"type": "string"}},
      "to": {"description": "The state to set.", "type": "string"},
      "on": {"description": "The event on which the rule is tried. With no on, key or action, it is tried each tick.",
             "type": "string"},
      "key": {"description": "The key at whose press the rule is tried.", "type": "string"},
      "action": {"description": "The action at whose press the rule is tried.", "type": "string"},
      "buffer": {"description": "Seconds for which an unused press of the action still counts.",
                 "type": "number", "minimum": 0},
      "when": {"description": "An expression that must be true. @event.name reads a parameter.", "type": "string"},
      "after": {"description": "Seconds for which the state must have been active.", "type": "number"},
      "restart": {"description": "Leave the state and enter it anew if it is already active.", "type": "boolean"},
      "for": {"description": "Seconds for which the rule must have matched in every tick.", "type": "number"},
      "then": {"description": "Runs if the rule moved the machine or, with no to, whenever it wins.",
               "allOf": [{"$ref": "#/definitions/target"}]}
    },
    "additionalProperties": false,
    "dependencies": {
      "buffer": ["action"],
      "on": {"properties": {"key": false, "action": false, "for": false}},
      "key": {"properties": {"action": false, "for": false}},
      "action": {"properties": {"for": false}}
    }
  },
  "input": {
    "properties": {
      "from": {"description": "A wire from node.port. For a pure node, its id alone will do.", "type": "string"},
      "expr": {"description": "An expression, such as hp - @hit.damage.", "type": "string"},
      "text": {"description": "Text with expressions in braces, such as hp {hp}.", "type": "string"},
      "value": {"description": "A literal. A map or a struct that is an object must be written here."}
    },
    "additionalProperties": false,
    "if": {"type": "object"},
    "then": {"oneOf": [{"required": ["from"]}, {"required": ["expr"]}, {"required": ["text"]}, {"required": ["value"]}]}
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
      "type": {"description": "The node's type, or the name of a function or a struct.", "type": "string",
               "anyOf": [{"$ref": "#/definitions/standardName"}, {"minLength": 1}]},
      "in": {"description": "Data inputs.", "type": "object", "additionalProperties": {"$ref": "#/definitions/input"}},
      "with": {"description": "Arguments for the event or the behavior, or outputs to return.",
               "type": "object", "additionalProperties": {"$ref": "#/definitions/input"}},
      "out": {"description": "Named exec outputs.",
              "type": "object", "additionalProperties": {"$ref": "#/definitions/target"}},
      "else": {"description": "Runs if the node chose no output that is wired.",
               "allOf": [{"$ref": "#/definitions/target"}]},
      "then": {"description": "Runs after the node and its named outputs.", "allOf": [{"$ref": "#/definitions/target"}]}
    },
    "additionalProperties": false
  },
  "shadowsNoNode": {"propertyNames": {"$ref": "#/definitions/otherName"}},
  "otherName": {"not": {"$ref": "#/definitions/standardName"}},
  "checkedNodes": {"properties": {"nodes": {"additionalProperties": {"$ref": "#/definitions/checkedNode"}}}},
  "checkedNode": {
    "if": {"properties": {"type": {"allOf": [{"$ref": "#/definitions/identifier"},
                                             {"$ref": "#/definitions/otherName"}]}}},
    "else": {"$ref": "#/definitions/standardNode"}
  }
})json";

}  // namespace etho::cli
